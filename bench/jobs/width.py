"""Every stage and built-in through every interface, on small and large inputs.

It needs no corpus. `--only Shell,Node` and `--case Ner,files` choose among them.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from bench.harness import CORES, OCTAVO, ROOT, Bench, table
from bench.width import inputs, interfaces
from bench.width.cases import Case, all_cases, shedding, stage
from bench.width.interfaces import Cost, Driver, Failed
from tests.fetch_models import models_folder

DEFAULT = False

#: A run that is quicker than this is made again, and the best counts.
ENOUGH_MS = 100
MOST_RUNS = 3
#: Against less work than this, an addition is given in milliseconds.
LEAST_MS = 100

Pair = tuple[Cost, Cost]  #: On the small input, and on the large.
Outcome = Pair | str  #: Or why there is none.


def set_up(work: Path) -> None:
    """The tests' tiny models, beside PP-OCR."""
    models = work / "models"
    subprocess.run([OCTAVO.with_name("octavo-tiny-models"), models / "tiny"], check=True)
    (models / "PaddlePaddle").symlink_to(models_folder() / "PaddlePaddle")
    os.environ |= {"OCTAVO_MODELS": str(models), "PYTHONPATH": str(ROOT / "build" / "python")}


def job_file(case: Case, folder: Path, work: Path) -> Path:
    rows = folder / "rows.jsonl"
    job = {
        "stages": case.stages,
        "before": case.before,
        "encodes": case.encodes,
        "opens": case.opens,
    }
    files = [] if rows.exists() else sorted(map(str, folder.iterdir()))
    source = {"folder": str(folder), "files": files, "rows": "" if files else str(rows)}
    path = work / "job.json"
    path.write_text(json.dumps(job | source))
    return path


class Lane:
    """One interface, and what each case costs in it."""

    def __init__(self, name: str, bench: Bench) -> None:
        """Starts it, and has it read one small PDF."""
        self.name, self.bench, self.work = name, bench, bench.work / name
        self.work.mkdir()
        case = Case("", inputs.SLIPS, shedding([stage("PdfToDocument", "content", "out")]))
        job = job_file(case, case.input.folders(bench.work)[0], self.work)
        started = time.perf_counter()
        self.interface = interfaces.start(name)
        self.interface.prepare(job)
        self.interface.run()
        self.start_up = {
            "": name,
            "To the first row, ms": figure(1000 * (time.perf_counter() - started)),
            "Again, CPU ms": figure(min(self.interface.run().cpu_ms for _ in range(MOST_RUNS))),
        }
        if isinstance(self.interface, Driver):
            self.start_up["MB"] = f"{interfaces.peak_mb(self.interface.process.pid):,.0f}"

    def best(self, case: Case, folder: Path, *, warm_up: bool) -> Cost:
        self.interface.prepare(job_file(case, folder, self.work))
        if warm_up and isinstance(self.interface, Driver):
            self.interface.run()
        runs = [self.interface.run() for _ in range(self.bench.rounds)]
        while len(runs) < MOST_RUNS and sum(run.cpu_ms for run in runs) < ENOUGH_MS:
            runs.append(self.interface.run())
        return replace(min(runs, key=lambda run: run.cpu_ms), added_mb=runs[0].added_mb)

    def outcome(self, case: Case) -> Outcome:
        small, large = case.input.folders(self.bench.work)
        try:
            return self.best(case, small, warm_up=True), self.best(case, large, warm_up=False)
        except Failed as failure:
            return str(failure).partition("\n")[0]

    def outcomes(self, cases: Sequence[Case]) -> list[Outcome]:
        started = time.perf_counter()
        found = [self.outcome(case) for case in cases]
        print(f"{self.name} took {time.perf_counter() - started:.0f} s.", file=sys.stderr)
        return found


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}"


def title(case: Case) -> dict[str, str]:
    return {"": case.name, "Large input": str(case.input)}


def growth(small: Cost, large: Cost) -> dict[str, str]:
    return {
        "Small, ms": figure(small.cpu_ms),
        "Large, ms": figure(large.cpu_ms),
        "Growth": f"{large.cpu_ms / small.cpu_ms:.1f}",
        "Small, MB": f"{small.added_mb:.0f}",
        "Large, MB": f"{large.added_mb:.0f}",
    }


def work_ms(pair: Pair) -> float:
    """What the large input takes beyond the small one, which leaves start-up out."""
    return pair[1].cpu_ms - pair[0].cpu_ms


def addition(core_ms: float, other_ms: float) -> str:
    if core_ms < LEAST_MS:
        return f"{other_ms - core_ms:+,.0f} ms"
    return f"{other_ms / core_ms - 1:+,.0%}"


def additions(cases: Sequence[Case], found: dict[str, list[Outcome]]) -> Iterator[dict[str, str]]:
    """A row for each case, and one for the sum of those that each interface ran."""
    sums = {name: [0.0, 0.0] for name in found if name != "C++"}
    total = 0.0
    for index, (case, core) in enumerate(zip(cases, found["C++"], strict=True)):
        if isinstance(core, str):
            continue
        total += work_ms(core)
        row = title(case) | {"C++, ms": figure(work_ms(core))}
        for name, (core_ms, other_ms) in sums.items():
            other = found[name][index]
            if isinstance(other, str) or other[1].rows not in (None, core[1].rows):
                row[name] = "failed" if isinstance(other, str) else "other rows"
                continue
            row[name] = addition(work_ms(core), work_ms(other))
            sums[name] = [core_ms + work_ms(core), other_ms + work_ms(other)]
        yield row
    yield {"": "All", "C++, ms": figure(total)} | {name: addition(*s) for name, s in sums.items()}


def memory(cases: Sequence[Case], found: dict[str, list[Outcome]]) -> Iterator[dict[str, str]]:
    for index, case in enumerate(cases):
        pairs = {name: outcomes[index] for name, outcomes in found.items() if name != "Shell"}
        held = {n: f"{p[1].added_mb:.0f}" for n, p in pairs.items() if not isinstance(p, str)}
        if case.whole:
            yield title(case) | held


def is_chosen(name: str, wanted: str) -> bool:
    return any(part in name for part in wanted.split(","))


def run(bench: Bench) -> None:
    set_up(bench.work)
    names = [name for name in interfaces.NAMES if name == "C++" or is_chosen(name, bench.only)]
    notes = [f"{name}: not run, as {why}" for name in names if (why := interfaces.obstacle(name))]
    with ExitStack() as stack:
        cases, lacking = all_cases(stack.enter_context(interfaces.chat_server()))
        notes += [f"{name}: not run, as bench/width/cases.py cannot feed it." for name in lacking]
        cases = [case for case in cases if is_chosen(f"{case.name} {case.input}", bench.case)]
        for case in cases:
            case.input.folders(bench.work)
        lanes = {name: Lane(name, bench) for name in names if not interfaces.obstacle(name)}
        for lane in lanes.values():
            stack.callback(lane.interface.close)
        alone = Lane("C++ by stage", bench)
        stack.callback(alone.interface.close)

        # CPU time is what counts, so the cores can take an interface each. The slow ones go first.
        with ThreadPoolExecutor(len(CORES)) as pool:
            runs = {name: pool.submit(lanes[name].outcomes, cases) for name in reversed(lanes)}
            own = pool.submit(alone.outcomes, [case.alone() for case in cases]).result()
        found = {name: runs[name].result() for name in lanes}

    for name, outcomes in (found | {alone.name: own}).items():
        failures = zip(cases, outcomes, strict=True)
        notes += [f"{case.name}, {name}: {why}" for case, why in failures if isinstance(why, str)]
    by_stage = zip(cases, own, strict=True)
    for heading, rows in {
        "Start-up": [lane.start_up for lane in lanes.values()],
        "Each stage by itself, in C++": [
            title(case) | growth(*pair) for case, pair in by_stage if not isinstance(pair, str)
        ],
        "What each interface adds": list(additions(cases, found)),
        "Memory of each interface, MB": list(memory(cases, found)),
    }.items():
        if rows:
            print(f"\n### {heading}")
            table(rows)
    print("".join(f"\n- {note}" for note in notes))

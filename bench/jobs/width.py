"""Every stage and built-in, through every interface, on a small input and one ten times as large.

It needs no corpus. `--only Shell,Node` and `--case Ner,files` choose among them.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from bench.harness import OCTAVO, ROOT, Bench, table
from bench.width import inputs, interfaces
from bench.width.cases import Case, all_cases, shedding, stage
from bench.width.interfaces import Cost, Driver, Failed, Shell
from tests.fetch_models import models_folder

DEFAULT = False

#: A run that is quicker than this is made again, and the best counts.
ENOUGH_MS = 150
MOST_RUNS = 3

Interface = Driver | Shell
Pair = tuple[Cost, Cost]  #: On the small input, and on the large.


def set_up(work: Path) -> None:
    """The tests' tiny models, beside PP-OCR."""
    models = work / "models"
    subprocess.run([OCTAVO.with_name("octavo-tiny-models"), models / "tiny"], check=True)
    (models / "PaddlePaddle").symlink_to(models_folder() / "PaddlePaddle")
    os.environ |= {"OCTAVO_MODELS": str(models), "PYTHONPATH": str(ROOT / "build" / "python")}


def job_file(case: Case, folder: Path) -> Path:
    rows = folder / "rows.jsonl"
    job = {"stages": case.stages, "before": case.before, "encodes": case.encodes}
    files = [] if rows.exists() else sorted(map(str, folder.iterdir()))
    source = {"folder": str(folder), "files": files, "rows": "" if files else str(rows)}
    path = folder.with_name("job.json")
    path.write_text(json.dumps(job | source))
    return path


def costs(bench: Bench, case: Case, interface: Interface) -> Pair:
    def best(folder: Path, warm_up: bool) -> Cost:
        interface.prepare(job_file(case, folder))
        if warm_up and isinstance(interface, Driver):
            interface.run()
        runs = [interface.run() for _ in range(bench.rounds)]
        while len(runs) < MOST_RUNS and sum(run.cpu_ms for run in runs) < ENOUGH_MS:
            runs.append(interface.run())
        return replace(min(runs, key=lambda run: run.cpu_ms), added_mb=runs[0].added_mb)

    small, large = case.input.folders(bench.work)
    return best(small, warm_up=True), best(large, warm_up=False)


def start_up(bench: Bench, name: str) -> tuple[Interface, dict[str, str]]:
    """Starts an interface, and has it read one small PDF."""
    case = Case("", inputs.SLIPS, shedding([stage("PdfToDocument", "content", "out")]))
    job = job_file(case, case.input.folders(bench.work)[0])
    started = time.perf_counter()
    interface = interfaces.start(name)
    interface.prepare(job)
    interface.run()
    first = time.perf_counter() - started
    again = min(interface.run().cpu_ms for _ in range(MOST_RUNS))
    row = {"": name, "Start to first row, ms": figure(1000 * first), "Again, CPU ms": figure(again)}
    if isinstance(interface, Driver):
        row["MB"] = f"{interfaces.peak_mb(interface.process.pid):,.0f}"
    return interface, row


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}"


def core_row(small: Cost, large: Cost) -> dict[str, str]:
    return {
        "Small, ms": figure(small.cpu_ms),
        "Large, ms": figure(large.cpu_ms),
        "Growth": f"{large.cpu_ms / small.cpu_ms:.1f}",
        "Small, MB": f"{small.added_mb:.0f}",
        "Large, MB": f"{large.added_mb:.0f}",
    }


def addition(core: Pair, other: Pair) -> str:
    """What the large input takes beyond the small one, which leaves start-up out."""
    if other[1].rows not in (None, core[1].rows):
        raise Failed(f"{other[1].rows} rows, where C++ gave {core[1].rows}.")
    more, core_more = (large.cpu_ms - small.cpu_ms for small, large in (other, core))
    return f"{more / core_more:.2f}"


def is_chosen(name: str, wanted: str) -> bool:
    return any(part in name for part in wanted.split(","))


def run(bench: Bench) -> None:
    set_up(bench.work)
    cases, lacking = all_cases()
    notes = [f"{name}: no case, as nothing in bench/width/cases.py feeds it." for name in lacking]
    starts, cores, times, memories = [], [], [], []
    with ExitStack() as stack:
        running: dict[str, Interface] = {}
        for name in interfaces.NAMES:
            if name != "C++" and not is_chosen(name, bench.only):
                continue
            if reason := interfaces.obstacle(name):
                notes.append(f"{name}: not run, as {reason}")
                continue
            running[name], row = start_up(bench, name)
            stack.enter_context(closing(running[name]))
            starts.append(row)

        for case in cases:
            if not is_chosen(f"{case.name} {case.input}", bench.case):
                continue
            title = {"": case.name, "Large input": str(case.input)}
            timed, held = dict(title), dict(title)
            for name, interface in running.items():
                try:
                    pair = costs(bench, case, interface)
                    if name == "C++":
                        core = pair
                        alone = case.alone()
                        own = core if alone is case else costs(bench, alone, interface)
                        cores.append(title | core_row(*own))
                    timed[name] = figure(pair[1].cpu_ms) if name == "C++" else addition(core, pair)
                    if isinstance(interface, Driver):
                        held[name] = f"{pair[1].added_mb:.0f}"
                except Failed as failure:
                    timed[name] = "failed"
                    notes.append(f"{case.name}, {name}: {str(failure)[:300]}")
                    if name == "C++":
                        break
            print(*timed.values(), sep="\t", file=sys.stderr)
            times.append(timed)
            if case.whole:
                memories.append(held)

    for heading, rows in [
        ("Start-up", starts),
        ("In C++: each by itself: CPU time, and the memory that it adds", cores),
        ("The whole pipeline: CPU ms in C++, and each other interface's time over that", times),
        ("MB that the large input adds, with its results", memories),
    ]:
        if rows:
            print(f"\n### {heading}")
            table(rows)
    print("".join(f"\n- {note}" for note in notes))

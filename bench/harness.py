"""What jobs share.

A job is a file in jobs/ with a docstring and `def run(bench: Bench) -> None`. It lists its
contenders, has `bench.race` time them, and prints a `table`. A job that takes minutes sets
`DEFAULT = False`.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OCTAVO = ROOT / "build" / "bin" / "octavo"
CORES = sorted(os.sched_getaffinity(0))

Command = Sequence[str | Path]


class Unavailable(Exception):
    """The job needs something that this machine lacks."""


@dataclass(frozen=True)
class Contender:
    """Commands that run side by side. If there are several, each is held to a core of its own."""

    name: str
    commands: Sequence[Command]
    env: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """Whole processes are measured, from their start, with all their children."""

    name: str
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str

    def rows(self) -> list[Any]:
        return [json.loads(line) for line in self.output.split("\n") if line]


def family(pid: int) -> Iterator[int]:
    """A process and its descendants, any of which may end at any moment."""
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in children.read_text().split():
                yield from family(int(child))


def resident_mb(pid: int) -> float:
    """Of a process's family. A page that they share counts for each."""
    pages = 0
    with suppress(OSError):
        for member in family(pid):
            pages += int(Path(f"/proc/{member}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") / 1e6


def measure(contender: Contender) -> Result:
    peak = 0.0
    done = threading.Event()
    processes: list[subprocess.Popen[bytes]] = []

    def watch() -> None:
        nonlocal peak
        began = time.perf_counter()
        # Often at first, for a short run, and then seldom, since the probe shares the cores.
        while not done.wait(0.05 if time.perf_counter() - began > 1 else 0.01):
            peak = max(peak, sum(resident_mb(process.pid) for process in processes))

    with ExitStack() as stack:
        errors = stack.enter_context(tempfile.TemporaryFile("w+"))
        outputs = [stack.enter_context(tempfile.TemporaryFile("w+")) for _ in contender.commands]
        stack.callback(done.set)
        threading.Thread(target=watch).start()
        before, start = os.times(), time.perf_counter()
        for index, (command, output) in enumerate(zip(contender.commands, outputs, strict=True)):
            pin = ["taskset", "-c", str(CORES[index % len(CORES)])] if len(outputs) > 1 else []
            env = {**os.environ, **contender.env}
            process = subprocess.Popen([*pin, *command], stdout=output, stderr=errors, env=env)
            processes.append(stack.enter_context(process))
        statuses = [process.wait() for process in processes]
        seconds, after = time.perf_counter() - start, os.times()
        for file in (errors, *outputs):
            file.seek(0)
        if any(statuses):
            sys.exit(f"{contender.name} failed:\n{errors.read()[-2000:]}")
        cpu = after.children_user + after.children_system
        cpu -= before.children_user + before.children_system
        return Result(contender.name, seconds, cpu, peak, "".join(o.read() for o in outputs))


@dataclass(frozen=True)
class Bench:
    corpus_root: Path
    work: Path  # An empty folder, removed after the job.
    rounds: int
    only: str
    case: str = ""

    def corpus(self, relative: str) -> Path:
        path = self.corpus_root / relative
        if not path.exists():
            raise Unavailable(f"{path} is missing. Say where the corpus is with --corpus.")
        return path

    def score(self, kind: str, truth: Path, rows: Sequence[Any]) -> dict[str, Any]:
        """By the corpus's own scorer."""
        path = self.work / "scored.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        command: Command = [sys.executable, self.corpus("../tools/score.py"), kind, truth, path]
        scores: dict[str, Any] = json.loads(subprocess.check_output(command))
        return scores

    def race(self, contenders: Sequence[Contender], rounds: int = 1) -> list[Result]:
        """Each one's fastest run. They take turns, so that a slow spell falls on all alike."""
        chosen = [contender for contender in contenders if self.only in contender.name]
        turns = [[measure(one) for one in chosen] for _ in range(max(rounds, self.rounds))]
        return [min(runs, key=lambda run: run.seconds) for runs in zip(*turns, strict=True)]


def environment(name: str, *requirements: str) -> Path:
    """The Python of a peer's own environment, installed on first need."""
    folder = ROOT / "build" / "peers" / name
    python, stamp = folder / "bin" / "python", folder / "requirements.txt"
    wanted = "\n".join(requirements)
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing {name}...", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        stamp.write_text(wanted)
    return python


def timing(result: Result, count: int = 1, unit: str = "page") -> dict[str, str]:
    """The usual first columns of a table."""
    return {
        "": result.name,
        f"ms a {unit}": f"{1000 * result.seconds / count:.0f}",
        "CPU ms": f"{1000 * result.cpu_seconds / count:.0f}",
        "peak MB": f"{result.peak_mb:.0f}",
    }


def table(rows: Sequence[Mapping[str, object]]) -> None:
    """Prints rows as Markdown."""
    widths = {key: 3 for row in rows for key in row}
    lines = [{key: key for key in widths}, *({k: str(r.get(k, "")) for k in widths} for r in rows)]
    widths = {key: max(3, *(len(line[key]) for line in lines)) for key in widths}
    lines.insert(1, {key: "-" * width for key, width in widths.items()})
    print()
    for line in lines:
        print("|", " | ".join(line[key].ljust(width) for key, width in widths.items()), "|")
    sys.stdout.flush()

"""Runs jobs through each interface, on one thread, and measures them from outside.

All but the shell are one process for the whole table, which answers each line of its input with a
line of JSON. A line that names a job's file has it get ready, which is not timed. An empty line has
it run that job and give the number of `rows`, and a `failure` if any of them has one.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.harness import OCTAVO, ROOT, Command, Unavailable, family

HERE = Path(__file__).parent
NAMES = ("C++", "Shell", "Python", "pandas", "Arrow", "Polars", "Spark", "Node", "Browser")


class Failed(Exception):
    """The interface could not run the job."""


@dataclass(frozen=True)
class Cost:
    cpu_ms: float  #: Of the interface's processes together.
    added_mb: float  #: The most that they held, over what they began with.
    rows: int | None = None


def cpu_ms(root: int) -> dict[int, float]:
    spent = {}
    for pid in family(root):
        with suppress(OSError):  # The number is that of clock_getcpuclockid(3).
            spent[pid] = 1000 * time.clock_gettime(~pid << 3 | 2)
    return spent


def peak_mb(root: int, *, reset: bool = False) -> float:
    total = 0.0
    for pid in family(root):
        with suppress(OSError, IndexError):
            if reset:
                Path(f"/proc/{pid}/clear_refs").write_text("5")
            total += int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
    return total / 1000


class Driver:
    def __init__(self, command: Command) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def ask(self, line: str) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):
            print(line, file=self.process.stdin, flush=True)
        answer: dict[str, Any] = json.loads(
            self.process.stdout.readline() or '{"failure": "Died."}'
        )
        if answer.get("failure"):
            raise Failed(answer["failure"])
        return answer

    def prepare(self, job: Path) -> None:
        self.ask(str(job))

    def run(self) -> Cost:
        pid = self.process.pid
        held, before = peak_mb(pid, reset=True), cpu_ms(pid)
        answer = self.ask("")
        spent = sum(now - before.get(one, 0) for one, now in cpu_ms(pid).items())
        return Cost(spent, max(0, peak_mb(pid) - held), answer["rows"])

    def close(self) -> None:
        self.process.communicate()


class Shell:
    """A process for each run, which prints JSON Lines or writes a folder."""

    def prepare(self, job: Path) -> None:
        asked = json.loads(job.read_text())
        self.output = job.with_name("output") if asked["encodes"] else None
        source = ["--rows", asked["rows"]] if asked["rows"] else [asked["folder"]]
        if asked["before"]:
            rows = job.with_name("before.jsonl")
            subprocess.run([*self.start(job, asked["before"]), *source, "-o", rows], check=True)
            source = ["--rows", rows]
        self.command = [*self.start(job, asked["stages"]), *source, "-o", self.output or "-"]

    @staticmethod
    def start(job: Path, stages: list[Any]) -> Command:
        pipeline = job.with_name("pipeline.json")
        pipeline.write_text(json.dumps(stages))
        return [OCTAVO, "run", pipeline, "--threads", "1", "--format", "jsonl"]

    def run(self) -> Cost:
        with subprocess.Popen(self.command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if self.output:
            shutil.rmtree(self.output, ignore_errors=True)
        if status:
            raise Failed(f"Exit status {os.waitstatus_to_exitcode(status)}.")
        return Cost(1000 * (usage.ru_utime + usage.ru_stime), 0)

    def close(self) -> None:
        pass


def start(name: str) -> Driver | Shell:
    if name == "Shell":
        return Shell()
    if name.startswith("C++"):
        return Driver([OCTAVO.with_name("octavo-width")])
    if name in ("Node", "Browser"):
        return Driver(["node", HERE / "driver.mjs", name])
    return Driver([sys.executable, HERE / "driver.py", name])


@contextmanager
def chat_server() -> Iterator[str]:
    """The address of a stand-in for a language model, on loopback, which answers at once."""
    script = "import('./chat.mjs').then(async (it) => console.log((await it.serveChat()).url))"
    with subprocess.Popen(
        ["node", "-e", script], cwd=ROOT / "tests/js/support", stdout=subprocess.PIPE, text=True
    ) as server:
        assert server.stdout
        try:
            if not (address := server.stdout.readline().strip()):
                raise Unavailable("the stand-in for a language model did not start.")
            yield address
        finally:
            server.terminate()


def obstacle(name: str) -> str:
    """Why the interface cannot run here; "" if it can."""
    if name in ("Node", "Browser") and not (ROOT / "js/dist/index.js").exists():
        return "it needs the npm package. Run `./dev test browser` first."
    program = {"Spark": "java", "Browser": os.environ.get("CHROMIUM", "chromium")}.get(name)
    return f"it needs {program}." if program and not shutil.which(program) else ""

"""A pipeline made ready to run, and which columns it touches.

The core is given only the columns that stages name, and gives back only those that they write.
All the others pass by it in their own types, matched up by the number of their input row.
"""

from __future__ import annotations

import atexit
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from . import _core
from .stage import Stage

#: The hidden column that holds the number of a row's input.
INPUT = "__input__"

_running: set[_core.Run] = set()


@atexit.register
def _stop_running() -> None:
    """Workers must not outlive the interpreter, which a Python stage needs."""
    for run in list(_running):
        run.close()


@dataclass(frozen=True)
class Options:
    threads: int = 0
    password: str = field(default="", repr=False)
    vars: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.threads < 0:
            raise _core.ConfigError(f"`threads` must be at least 0, not {self.threads}.")


class Plan:
    """Runs the stages in `span`, which is all of them except between two of Spark's shuffles."""

    def __init__(self, stages: Sequence[Any], options: Options, span: range | None = None) -> None:
        for stage in stages:
            if not isinstance(stage, Stage):
                raise TypeError(
                    f"{stage!r} is not an Octavo stage. Spark's own need a Spark frame."
                )
        self.stages: list[Stage] = [stage for stage in stages if stage._settings["enabled"]]
        self.span = range(len(self.stages)) if span is None else span
        self.options = options
        natives = [stage._native() for stage in stages]
        self.pipeline = _core.Pipeline(natives)
        self.milliseconds: dict[str, float] = {}  #: Of each stage, in the last run.

        described = (native.describe() for native in natives)
        self.values = [one["options"] for one in described if one["settings"]["enabled"]]
        self.page_columns = {values["pageCol"] for values in self.values}
        self.writes: set[str] = set()
        paths = {"resolution"}  # DataToImage takes the DPI from a column of that name.
        for index in self.span:
            stage, values = self.stages[index], self.values[index]
            self.writes.update(_written(stage, values))
            paths.update(_read(stage, values))
        self.reads = paths | {path.partition(".")[0] for path in paths}

    def first_input(self) -> tuple[str, list[str]]:
        """The column that the pipeline starts from, and the kinds that it may hold."""
        if not self.stages or not self.stages[0]._description["inputs"]:
            return "content", ["bytes"]
        column = self.values[0]["inputCol"] or self.values[0]["inputCols"][0]
        return column, self.stages[0]._description["inputs"][0]["kinds"]

    def segment(self, kinds: dict[str, str]) -> _core.Segment:
        """`kinds` are those of the whole pipeline's input columns."""
        return _core.Segment(list(kinds.items()), self.span.start, self.span.stop)

    def output_kinds(self, kinds: dict[str, str]) -> dict[str, str]:
        """Raises ConfigError for faulty wiring."""
        return dict(self.segment(kinds).output_columns(self.pipeline))

    def run(
        self,
        rows: Iterator[dict[str, Any]],
        segment: _core.Segment | None = None,
        *,
        encode: bool = False,
    ) -> Iterator[tuple[int, _core.Value]]:
        """Each output row, after the number of its input. `encode` makes every Image's `data`."""
        numbered = (row | {INPUT: number} for number, row in enumerate(rows))
        options = vars(self.options) | {"encode": encode}
        run = _core.Run(self.pipeline, numbered, segment, options, _report_download)
        _running.add(run)
        try:
            for row in run:
                yield row.field(INPUT), row
        finally:
            run.close()
            _running.discard(run)
            self.milliseconds = run.stage_milliseconds()


def _outputs(stage: Stage) -> list[str]:
    return ["outputCol", *(p["name"] for p in stage._description["params"] if p["writes"])]


def _written(stage: Stage, values: dict[str, Any]) -> list[str]:
    params = _outputs(stage) + (["pageCol"] if stage._description["paged"] else [])
    return [values[name] for name in params if values[name]]


def _read(stage: Stage, values: dict[str, Any]) -> Iterator[str]:
    condition = stage._settings["when"]
    yield from _condition_paths(condition)
    # A row that fails the condition keeps what its output columns held.
    unread = [] if condition else _outputs(stage)
    for name, value in values.items():
        if name.endswith(("Col", "Cols")) and name not in unread and value:
            yield from [value] if isinstance(value, str) else value


def _condition_paths(condition: Any) -> Iterator[str]:
    if isinstance(condition, dict):
        if "path" in condition:
            yield condition["path"]
        for part in (condition.get("not"), *condition.get("all", []), *condition.get("any", [])):
            yield from _condition_paths(part)


def _report_download(name: str, done: int, total: int, finished: bool) -> None:
    if max(done, total) >= 1_000_000:
        whole = f" of {total / 1e6:.0f}" if total else ""
        line = f"\rDownloading {name}: {done / 1e6:.0f}{whole} MB"
        print(line, end="\n" if finished else "", file=sys.stderr, flush=True)

"""Runs a plan on datasets whose cells are Python objects: dicts, paths and pandas frames."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core
from ._datasets import pandas_cells
from ._plan import INPUT, Plan
from .records import Image, as_plain

if TYPE_CHECKING:
    import pandas as pd


def transform_items(plan: Plan, items: Any) -> Iterator[dict[str, Any]]:
    waiting: deque[tuple[int, dict[Any, Any]]] = deque()  # Inputs whose rows may still come.

    def inputs() -> Iterator[dict[str, Any]]:
        for number, row in enumerate(_rows(plan, items)):
            waiting.append((number, row))
            cells = _for_core(plan, row)
            if number == 0:  # The run checks too, but its messages would list the hidden column.
                plan.output_kinds(dict.fromkeys(cells, ""))
            yield cells

    made = _core.Cells()
    for number, output in plan.run(inputs()):
        while waiting[0][0] < number:
            waiting.popleft()
        given = waiting[0][1]
        yield {key: cell for key, cell in given.items() if not isinstance(key, str)} | {
            name: given[name]
            if name in given and name not in plan.writes
            else made.of(output, name)
            for name in output.names()
            if name != INPUT
        }


def _for_core(plan: Plan, row: dict[Any, Any]) -> dict[str, Any]:
    """The cells that stages read. The other columns are there by name alone, for the wiring."""
    cells = {k: v if k in plan.reads else None for k, v in row.items() if isinstance(k, str)}
    column, kinds = plan.first_input()
    if "bytes" in kinds and _is_picture(cells.get(column)):
        with suppress(ValueError):  # The core meets it again, and makes it this row's failure.
            cells[column] = as_plain(cells[column]).data
    return cells


def _is_picture(item: Any) -> bool:
    if hasattr(item, "ndim"):
        return bool(item.ndim == 2 or (item.ndim == 3 and item.shape[2] <= 4))
    return isinstance(item, Image) or hasattr(item, "getexif")


def _rows(plan: Plan, items: Any) -> Iterator[dict[Any, Any]]:
    """A row for each dict, file or picture. Those that are not dicts fill the first input."""
    column, kinds = plan.first_input()
    single = isinstance(items, str | bytes | bytearray | Mapping) or hasattr(items, "asDict")
    if single or _is_picture(items) or not isinstance(items, Iterable):
        items = [items]
    for item in items:
        if isinstance(item, Mapping):
            yield dict(item)
        elif hasattr(item, "asDict"):
            yield item.asDict()
        elif isinstance(item, str | os.PathLike):
            file_column = column if "bytes" in kinds else "content"
            paths = _core.files_in(Path(item)) if os.path.isdir(item) else [os.fspath(item)]
            if not paths:
                raise _core.ConfigError(f"There are no PDFs or images in {item}.")
            yield from ({"path": path, file_column: Path(path)} for path in paths)
        elif isinstance(item, bytes | bytearray):
            yield {"path": "memory", column: item}
        elif _is_picture(item):
            yield {"path": getattr(item, "path", "memory"), column: item}
        else:
            raise TypeError(
                "A pipeline takes a Spark, pandas or Polars frame, an Arrow table, or dicts, "
                f"paths, bytes or images, but not {type(item).__name__}."
            )


def transform_pandas(plan: Plan, frame: pd.DataFrame) -> pd.DataFrame:
    import pandas as pd

    unknown = {name: "" for name in frame.columns if isinstance(name, str)}
    kinds = plan.output_kinds(unknown)
    read = {name: pandas_cells(frame[name]) for name in unknown if name in plan.reads}
    # The wiring looks at the first row alone, so only that needs the other columns' names.
    rows = (
        _for_core(plan, ({} if n else unknown) | {name: next(c) for name, c in read.items()})
        for n in range(len(frame))
    )
    numbers, made = [], _core.Cells()
    written: dict[str, list[Any]] = {name: [] for name in kinds if name in plan.writes}
    for number, output in plan.run(rows):
        numbers.append(number)
        for name, cells in written.items():
            cells.append(made.of(output, name))

    result = frame.drop(columns=[name for name in unknown if name not in kinds]).take(numbers)
    if frame.index.equals(pd.RangeIndex(len(frame))):
        result = result.reset_index(drop=True)
    for name, cells in written.items():
        result[name] = pd.Series(cells, index=result.index, dtype=object).infer_objects()
    return result

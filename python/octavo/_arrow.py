"""Runs a plan on Arrow data: tables, Polars frames and Spark's batches. Records are structs."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from time import monotonic
from typing import Any

from . import _core
from ._datasets import arrow_reader
from ._plan import Plan

#: An output batch ends when it reaches any of these. The last gets a notebook its first rows soon.
BATCH_BYTES = 16 << 20
BATCH_ROWS = 256
BATCH_SECONDS = 1

#: The kinds that have no room for a failure, which gets a column NAME_exception.
_BARE_KINDS = ("boolean", "integer", "number", "string", "bytes")


def input_kinds(plan: Plan, names: Sequence[str], select: Callable[[Any], Any]) -> dict[str, str]:
    """The kinds of a table's columns, given its `select`. Those that no stage reads have none."""
    if twice := [name for name in names if names.count(name) > 1]:
        raise _core.ConfigError(f'Two columns are called "{twice[0]}".')
    read = [name for name in names if name in plan.reads]
    return dict.fromkeys(names, "") | (_core.ArrowRows(select(read)).kinds() if read else {})


class Layout:
    """The columns that a plan leaves. `kinds` are those of the whole pipeline's input."""

    def __init__(self, plan: Plan, kinds: dict[str, str], names: Sequence[str]) -> None:
        self.plan = plan
        self.segment = plan.segment(kinds)
        self.read = [name for name in names if name in plan.reads]
        self.names: list[str] = []
        #: Each column that the core fills: where it is in a row, and its kind.
        self.written: dict[str, tuple[str, str]] = {}
        for name, kind in plan.output_kinds(kinds).items():
            self.names.append(name)
            if name in plan.writes:
                self.written[name] = (name, "int" if name in plan.page_columns else kind)
            failure = f"{name}_exception"
            if name in plan.writes and kind in _BARE_KINDS and name not in plan.page_columns:
                self.written[failure] = (f"{name}.exception", "string")
            if failure not in kinds and (failure in self.written or failure in names):
                self.names.append(failure)
        self.passed = [name for name in self.names if name not in self.written]

    def builder(self) -> _core.ArrowBuilder:
        schemas = {
            values["outputCol"]: values["schema"]
            for stage, values in zip(self.plan.stages, self.plan.values, strict=True)
            if stage._description["output"] == "VisualExtractorOutput" and "schema" in values
        }
        return _core.ArrowBuilder(list(self.written.values()), schemas)

    def inputs(self, table: Any, length: int) -> Iterator[dict[str, Any]]:
        return _core.ArrowRows(table.select(self.read)) if self.read else iter([{}] * length)

    def run(self, rows: Iterator[dict[str, Any]]) -> Iterator[tuple[int, _core.Value]]:
        return self.plan.run(rows, self.segment, encode=True)

    def joined(self, builder: _core.ArrowBuilder, passed: dict[str, Any]) -> Any:
        """A record batch of the builder's rows, and of the arrays that passed the core by."""
        import pyarrow as pa

        arrays = passed | dict(zip(self.written, pa.record_batch(builder).columns, strict=True))
        return pa.record_batch([arrays[name] for name in self.names], names=self.names)

    def written_schema(self) -> Any:
        import pyarrow as pa

        built = zip(self.written, pa.record_batch(self.builder()).schema, strict=True)
        return pa.schema(column.with_name(name) for name, column in built)


@dataclass
class _Source:
    """An input batch, for as long as rows may still come from it."""

    first: int  #: The number of its first row.
    length: int
    passed: dict[str, Any]
    kept: list[object] = field(default_factory=list)  #: Whatever must live as long as its rows.

    @cached_property
    def row_bytes(self) -> int:
        """The mean, of what passes by. Asking each row for its own costs more than some stages."""
        return int(sum(array.nbytes for array in self.passed.values()) // self.length)


@dataclass
class _Stretch:
    """Consecutive rows of an input batch, each of which gave the next row of the output."""

    source: _Source
    start: int
    length: int = 1

    def passed(self) -> list[Any]:
        return [array.slice(self.start, self.length) for array in self.source.passed.values()]


def transform_batches(
    layout: Layout,
    batches: Iterable[Any],
    prepare: Callable[[dict[str, Any]], object] | None = None,
) -> Iterator[Any]:
    """Lazily, in bounded memory. `prepare` may change an input row, and what it returns is kept."""
    import pyarrow as pa

    sources: deque[_Source] = deque()

    def inputs() -> Iterator[dict[str, Any]]:
        count = 0
        for batch in batches:
            source = _Source(count, batch.num_rows, {name: batch[name] for name in layout.passed})
            sources.append(source)
            count += batch.num_rows
            for row in layout.inputs(batch, batch.num_rows):
                if prepare:
                    source.kept.append(prepare(row))
                yield row

    builder = layout.builder()
    stretches: list[_Stretch] = []  # Of the rows in the builder.
    rows, passed_bytes, due = 0, 0, monotonic() + BATCH_SECONDS

    def finished() -> Any:
        columns = map(pa.concat_arrays, zip(*(one.passed() for one in stretches), strict=True))
        return layout.joined(builder, dict(zip(layout.passed, columns, strict=True)))

    for number, output in layout.run(inputs()):
        while number >= sources[0].first + sources[0].length:
            sources.popleft()
        builder.append(output)
        source, index = sources[0], number - sources[0].first
        last = stretches[-1] if stretches else None
        if last and last.source is source and last.start + last.length == index:
            last.length += 1
            passed_bytes += source.row_bytes
        else:
            stretches.append(_Stretch(source, index))
            passed_bytes += sum(piece.nbytes for piece in stretches[-1].passed())
        rows += 1
        full = rows == BATCH_ROWS or passed_bytes + builder.nbytes() >= BATCH_BYTES
        if full or monotonic() >= due:
            yield finished()
            stretches, rows, passed_bytes, due = [], 0, 0, monotonic() + BATCH_SECONDS
    if stretches:
        yield finished()


def transform_arrow(plan: Plan, table: Any) -> Any:
    import pyarrow as pa

    given = table.schema
    layout = Layout(plan, input_kinds(plan, given.names, given.empty_table().select), given.names)
    written = layout.written_schema()
    schema = pa.schema((written if n in layout.written else given).field(n) for n in layout.names)
    batches = (
        pa.record_batch(batch.columns, schema=schema)
        for batch in transform_batches(layout, arrow_reader(table))
    )
    if isinstance(table, pa.RecordBatchReader):
        return pa.RecordBatchReader.from_batches(schema, batches)
    result = pa.Table.from_batches(batches, schema)
    if isinstance(table, pa.RecordBatch):
        return pa.record_batch(
            [column.combine_chunks() for column in result.columns], schema=schema
        )
    return result


def transform_polars(plan: Plan, frame: Any) -> Any:
    """Needs no pyarrow."""
    import polars as pl

    if isinstance(frame, pl.LazyFrame):
        return transform_polars(plan, frame.collect()).lazy()
    layout = Layout(plan, input_kinds(plan, frame.columns, frame.select), frame.columns)
    builder = layout.builder()
    numbers, parts = [], []
    for number, output in layout.run(layout.inputs(frame, frame.height)):
        numbers.append(number)
        builder.append(output)
        if builder.nbytes() >= BATCH_BYTES:
            parts.append(pl.DataFrame(builder))
    written = pl.concat([*parts, pl.DataFrame(builder)])
    columns = {name: frame[name].gather(numbers) for name in layout.passed}
    columns |= zip(layout.written, written.get_columns(), strict=True)
    return pl.DataFrame({name: columns[name] for name in layout.names})

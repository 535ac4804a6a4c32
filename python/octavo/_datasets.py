"""Tells the kinds of table apart, and reads any of them a row at a time."""

from collections.abc import Iterator, Mapping
from typing import Any

_TABLES = ("DataFrame", "LazyFrame", "Table", "RecordBatch", "RecordBatchReader")


def library_of(dataset: object) -> str:
    """The package that a table is from; "" if `dataset` is no table."""
    for cls in type(dataset).__mro__:
        library = cls.__module__.partition(".")[0]
        if cls.__name__ in _TABLES and library in ("pyspark", "pandas", "polars", "pyarrow"):
            return library
    return ""


def pandas_cells(column: Any) -> Iterator[Any]:
    """A column's values, with None for each of pandas' ways to say that there is none."""
    return (None if missing else cell for cell, missing in zip(column, column.isna(), strict=True))


def rows_of(dataset: Any) -> Iterator[dict[str, Any]]:
    """The rows of a local table, or of one dict or several."""
    library = library_of(dataset)
    if library == "pandas":
        for cells in zip(*(pandas_cells(column) for _, column in dataset.items()), strict=True):
            yield dict(zip(dataset.columns, cells, strict=True))
    elif library == "polars":
        yield from dataset.lazy().collect().iter_rows(named=True)
    elif library == "pyarrow":
        for batch in arrow_reader(dataset):
            for index in range(batch.num_rows):
                yield from batch.slice(index, 1).to_pylist()
    else:
        yield from map(dict, [dataset] if isinstance(dataset, Mapping) else dataset)


def arrow_reader(table: Any) -> Any:
    import pyarrow as pa

    return pa.RecordBatchReader.from_stream(table)

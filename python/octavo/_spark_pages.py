"""Shares out the pages of files among Spark's tasks."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ._plan import Options, Plan
from ._spark_files import Files
from .stage import Stage

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

#: The driver counts the pages of this many files sooner than it could start a job to do so.
_FEW_FILES = 16

#: The most pages that cross the shuffle together. More would balance the load worse.
_MAX_RUN = 32


@dataclass(frozen=True)
class PageCounter:
    reader: Stage
    password: str

    def pages(self, uri: str) -> list[int | None]:
        """A file that cannot be opened has the one page None, so that it still gets its row."""
        content, _copy = Files().local(uri)
        plan = Plan([self.reader], Options(threads=1, password=self.password))
        rows = [row for _, row in plan.run(iter([{"content": content}]))]
        if len(rows) == 1 and rows[0].field("image").exception:
            return [None]
        return [row.field("page") for row in rows]


def spread_pages(files: DataFrame, counter: PageCounter, tasks: int | None) -> DataFrame:
    """The `path` and `page` of every page in a `binaryFile` frame."""
    context = getattr(files.sparkSession, "_sc", None)  # Spark Connect has none.
    cores = context.defaultParallelism if context else 32
    if context and (uris := _few_mounted(files)):
        # Small tasks, so that no core waits long for the last.
        return _dealt(files, uris, counter, tasks or 16 * cores)
    # Here every task gets a like mix of pages, and may have to copy each file that it reads.
    return _shuffled(files, counter, tasks or 2 * cores)


def _few_mounted(files: DataFrame) -> list[str]:
    """The frame's `path` column without a job, or nothing if the files are many or remote."""
    listed = files._jdf.inputFiles()  # PySpark's own method fetches them all, one call each.
    if len(listed) > _FEW_FILES or not all(uri.startswith("file:///") for uri in listed):
        return []
    paths = sorted(unquote(uri.removeprefix("file://")) for uri in listed)
    return [f"file:{path}" for path in paths if Path(path).stat().st_size]  # As Spark skips them.


def _dealt(files: DataFrame, uris: list[str], counter: PageCounter, tasks: int) -> DataFrame:
    """Each task takes the next few pages, with no job to count them and no shuffle."""
    from pyspark.sql import functions as F

    pages = [(file, page) for file, uri in enumerate(uris) for page in counter.pages(uri)]

    def nth(values: list[Any], kind: str, index: Any) -> Any:
        return F.from_json(F.lit(json.dumps(values)), f"array<{kind}>")[index]

    numbers = files.sparkSession.range(len(pages), numPartitions=max(1, min(tasks, len(pages))))
    file = nth([file for file, _ in pages], "int", F.col("id"))
    page = nth([page for _, page in pages], "int", F.col("id"))
    return numbers.select(nth(uris, "string", file).alias("path"), page.alias("page"))


def _shuffled(files: DataFrame, counter: PageCounter, tasks: int) -> DataFrame:
    from pyspark.sql import functions as F

    def runs(batches: Iterable[Any]) -> Iterator[Any]:
        import pyarrow as pa

        schema = pa.schema({"path": pa.string(), "pages": pa.list_(pa.int32())})
        for batch in batches:
            rows = []
            for uri in batch["path"].to_pylist():
                pages = counter.pages(uri)
                size = max(1, min(_MAX_RUN, len(pages) // (4 * tasks)))
                starts = range(0, len(pages), size)
                rows += [{"path": uri, "pages": pages[i : i + size]} for i in starts]
            yield pa.RecordBatch.from_pylist(rows, schema)

    counted = files.select("path").mapInArrow(runs, "path string, pages array<int>")
    # A task's pages of one file come together, so that it opens the file once.
    spread = counted.repartition(tasks).sortWithinPartitions("path", "pages")
    return spread.select("path", F.explode("pages").alias("page"))

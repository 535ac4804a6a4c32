"""Octavo on Spark. PySpark is imported only when it is used. See docs/spark.md."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core
from ._arrow import Layout, input_kinds, transform_batches
from ._plan import Options, Plan
from ._spark_files import REFERENCE, Files, is_reference
from ._spark_pages import PageCounter, spread_pages
from .stage import Secretive, Stage

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession
    from pyspark.sql.types import StructType

_PAGE, _FILE, _RUN = 1, 2, 3  # See Segment.scopes.


def ScaleDPSession(
    conf: dict[str, Any] | None = None,
    master_url: str = "local[*]",
    with_aws: bool = False,
    with_pro: bool = False,
    with_spark_pdf: bool = False,
    logLevel: str = "ERROR",
) -> SparkSession:
    """The running Spark session, or a new one. A local one listens on loopback alone."""
    import pyspark
    from pyspark.sql import SparkSession

    if with_pro:
        raise _core.ConfigError("`with_pro` names a commercial add-on that Octavo does not have.")
    if with_spark_pdf:
        raise _core.ConfigError("Octavo needs no `with_spark_pdf`: use read_pages(spark, path).")
    settings: dict[str, Any] = {"spark.app.name": "Octavo", "spark.master": master_url}
    if master_url.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        settings["spark.driver.host"] = settings["spark.driver.bindAddress"] = "127.0.0.1"
        # Spark would make one task a core, and put all the largest files in the first.
        settings["spark.sql.files.minPartitionNum"] = 8 * (os.cpu_count() or 1)
    if pyspark.__version__.startswith("3."):
        # Spark 4 bounds a batch in bytes. Spark 3 would put 10,000 files in one.
        settings["spark.sql.execution.arrow.maxRecordsPerBatch"] = 16
    if with_aws:
        jars = Path(os.environ.get("SPARK_HOME", pyspark.__path__[0]), "jars")
        hadoop = next(jars.glob("hadoop-client-api-*.jar")).stem.rpartition("-")[2]
        settings["spark.jars.packages"] = f"org.apache.hadoop:hadoop-aws:{hadoop}"
    session = SparkSession.builder.config(map=settings | (conf or {})).getOrCreate()
    session.sparkContext.setLogLevel(logLevel)
    return session


def read_pages(
    spark: SparkSession,
    path: str | os.PathLike[str] | list[str],
    *,
    partitions: int | None = None,
    pages: str = "",
    pageLimit: int = 0,
    password: str = "",
) -> DataFrame:
    """A row for each page of the files at `path`, spread over the executors.

    `content` only names the file, which each executor opens for itself. `pages` and `pageLimit`
    are as on PdfDataToImage. `partitions` by default follows the number of the cluster's cores.
    """
    from pyspark.sql import functions as F

    from .stages import CLASSES

    if partitions is not None and partitions < 1:
        raise _core.ConfigError(f"`partitions` must be at least 1, not {partitions}.")
    reader = CLASSES["PdfToImage"](pages=pages, pageLimit=pageLimit, resolution=72)
    paths = path if isinstance(path, list) else os.fspath(path)
    files = spark.read.format("binaryFile").load(paths)
    spread = spread_pages(files, PageCounter(reader, password), partitions)
    return spread.withColumn("content", F.struct(F.col("path").alias(REFERENCE)))


def struct_type(kind: str) -> StructType:
    """A record's type."""
    import pyarrow as pa
    from pyspark.sql.pandas.types import from_arrow_schema

    column = pa.record_batch(_core.ArrowBuilder([("value", kind)])).schema[0]
    return from_arrow_schema(pa.schema(column.type))


@dataclass(frozen=True)
class _Lineage:
    """How Octavo made a frame. It lets the next stage join the same pass."""

    source: DataFrame
    stages: tuple[Stage, ...]
    options: Options


def transform(stages: Sequence[Any], frame: DataFrame, options: Options) -> DataFrame:
    own: list[Stage] = []
    for stage in stages:
        if isinstance(stage, Stage):
            own.append(stage.copy())
        else:
            frame, own = stage.transform(_extended(frame, own, options)), []
    return _extended(frame, own, options)


def _extended(frame: DataFrame, stages: list[Stage], options: Options) -> DataFrame:
    """`frame` after `stages`, in one pass with any of Octavo's that made it.

    Spark ML's PipelineModel applies its stages one by one, and would otherwise have every page
    encoded and sent through the JVM between each two.
    """
    if not stages:
        return frame
    lineage: _Lineage | None = vars(frame).get("_octavo")
    if lineage and options in (lineage.options, Options()) and not _is_stored(frame):
        frame, stages, options = lineage.source, [*lineage.stages, *stages], lineage.options
    result = _planned(frame, Plan(stages, options))
    if result is not frame:
        vars(result)["_octavo"] = _Lineage(frame, tuple(stages), options)
    return result


def _is_stored(frame: DataFrame) -> bool:
    return frame.storageLevel.useMemory or frame.storageLevel.useDisk


def _planned(frame: DataFrame, plan: Plan) -> DataFrame:
    references = [column.name for column in frame.schema if is_reference(column.dataType)]
    kinds = input_kinds(plan, frame.columns, lambda read: _arrow_schema(frame, read).empty_table())
    kinds |= dict.fromkeys(references, "bytes")
    if references:
        _refuse_page_ranges(plan)
    shuffles = _shuffles(plan, kinds)
    for first, last in pairwise(sorted({0, *shuffles, len(plan.stages)})):
        if first in shuffles:
            frame = _regrouped(frame, plan.values[first], shuffles[first])
        frame = _mapped(frame, _Pass(plan.stages, plan.options, range(first, last), kinds))
    return frame


def _refuse_page_ranges(plan: Plan) -> None:
    for stage, values in zip(plan.stages, plan.values, strict=True):
        if stage._description["paged"] and (values["pages"] or values["pageLimit"]):
            raise _core.ConfigError(
                f"{stage!r} is given single pages. Pass `pages` or `pageLimit` to read_pages."
            )


def _shuffles(plan: Plan, kinds: dict[str, str]) -> dict[int, str]:
    """The stages before which rows must meet, and by which column; "" brings them all together."""
    shuffles = {}
    # A row without a page is a whole file, all of whose pages will be made in one place.
    scattered = not plan.page_columns.isdisjoint(kinds)
    whole_pages = False
    for index, scope in enumerate(plan.segment(kinds).scopes(plan.pipeline)):
        values = plan.values[index]
        whole_pages |= plan.stages[index]._description["paged"]
        if scope == _RUN:
            shuffles[index] = values.get("groupByCol", "")
            scattered = bool(shuffles[index])
        elif scattered and (scope == _FILE or (scope == _PAGE and not whole_pages)):
            shuffles[index] = values["pathCol"]
            scattered = False
    return shuffles


def _regrouped(frame: DataFrame, values: dict[str, Any], by: str) -> DataFrame:
    """Partitioned by a column, with each file's rows together and in the order of their pages."""
    from pyspark.sql import functions as F

    def column(name: str) -> Any:
        if name in frame.columns:
            return F.col("`{}`".format(name.replace("`", "``")))
        return F.col(name) if name.partition(".")[0] in frame.columns else F.lit("")

    order = column(values["pathCol"]), column(values["pageCol"]), "__order__"
    numbered = frame.withColumn("__order__", F.monotonically_increasing_id())
    return numbered.repartition(column(by)).sortWithinPartitions(*order).drop("__order__")


def _arrow_schema(frame: DataFrame, names: Iterable[str]) -> Any:
    from pyspark.sql.pandas.types import to_arrow_schema
    from pyspark.sql.types import StructType

    return to_arrow_schema(StructType([frame.schema[name] for name in names]))


@dataclass(frozen=True)
class _Pass:
    """One `mapInArrow`: what an executor is sent."""

    stages: list[Stage]
    options: Options
    span: range
    kinds: dict[str, str]  #: Of the whole pipeline's input.

    def __getstate__(self) -> dict[str, Any]:
        """A stage's own pickle leaves out its key, which an executor needs."""
        secretive = [(stage, vars(stage)) for stage in self.stages if isinstance(stage, Secretive)]
        return vars(self) | {"whole": secretive}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for stage, whole in state.pop("whole"):
            vars(stage).update(whole)
        vars(self).update(state)

    def layout(self, names: list[str], threads: int = 0) -> Layout:
        options = replace(self.options, threads=self.options.threads or threads)
        return Layout(Plan(self.stages, options, self.span), self.kinds, names)

    def run(self, batches: Iterable[Any], names: list[str], references: list[str]) -> Iterator[Any]:
        from pyspark import TaskContext

        task = TaskContext.get()
        if task:
            _spare_the_collector()
        layout = self.layout(names, task.cpus() if task else 1)
        files = Files()
        named = (_renamed(batch, names) for batch in batches)
        for batch in transform_batches(layout, named, lambda row: files.open_in(row, references)):
            yield _renamed(batch, _positions(batch.num_columns))


@cache
def _spare_the_collector() -> None:
    """A worker collects garbage after every task, and would walk all its modules each time."""
    gc.collect()
    gc.freeze()


def _renamed(batch: Any, names: list[str]) -> Any:
    return type(batch).from_arrays(batch.columns, names=names)


def _positions(count: int) -> list[str]:
    """Columns cross `mapInArrow` under these names, as it fails on one that has a dot."""
    return [f"c{index}" for index in range(count)]


def _mapped(frame: DataFrame, work: _Pass) -> DataFrame:
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructField, StructType

    names = frame.columns
    references = [column.name for column in frame.schema if is_reference(column.dataType)]
    layout = work.layout(names)
    written = from_arrow_schema(layout.written_schema())
    fields = [(written if name in layout.written else frame.schema)[name] for name in layout.names]
    schema = StructType(
        [
            StructField(position, field.dataType, field.nullable, field.metadata)
            for position, field in zip(_positions(len(fields)), fields, strict=True)
        ]
    )
    mapped = frame.toDF(*_positions(len(names))).mapInArrow(
        lambda batches: work.run(batches, names, references), schema
    )
    return mapped.toDF(*layout.names)

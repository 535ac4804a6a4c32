"""Sends each kind of dataset to the code for it, without importing the libraries of the others."""

from collections.abc import Iterator, Sequence
from typing import Any

from . import _arrow, _frames, spark
from ._datasets import library_of, rows_of
from ._plan import Options, Plan
from .display import Rows

__all__ = ["Options", "stream", "transform"]


def transform(stages: Sequence[Any], dataset: Any, options: Options) -> Any:
    library = library_of(dataset)
    if library == "pyspark":
        return spark.transform(stages, dataset, options)
    plan = Plan(stages, options)
    if library == "pandas":
        return _frames.transform_pandas(plan, dataset)
    if library == "polars":
        return _arrow.transform_polars(plan, dataset)
    if library == "pyarrow":
        return _arrow.transform_arrow(plan, dataset)
    return Rows(_frames.transform_items(plan, dataset))


def stream(stages: Sequence[Any], dataset: Any, options: Options) -> Iterator[dict[str, Any]]:
    library = library_of(dataset)
    if library == "pyspark":
        raise TypeError("On Spark, use transform(df).toLocalIterator().")
    return _frames.transform_items(Plan(stages, options), rows_of(dataset) if library else dataset)

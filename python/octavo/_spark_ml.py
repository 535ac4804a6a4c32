"""Saves and loads a stage in Spark ML's format. Importing this imports PySpark."""

from types import SimpleNamespace
from typing import Any, TypeVar

from pyspark.ml.util import DefaultParamsReader, DefaultParamsWriter, MLReader, MLWriter

from .stage import Stage

S = TypeVar("S", bound=Stage)


def _context(reader_or_writer: Any) -> Any:
    """Spark 3 reads and writes through the context, and Spark 4 through the session."""
    session = reader_or_writer.sparkSession
    return session.sparkContext if session.version.startswith("3.") else session


class StageWriter(MLWriter):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self._stage = stage

    def saveImpl(self, path: str) -> None:
        stage = self._stage
        # Spark takes the class's name from the instance, and expects these of it.
        stand_in: Any = type(type(stage).__name__, (SimpleNamespace,), {})(
            __module__=type(stage).__module__, uid=stage.uid, _paramMap={}, _defaultParamMap={}
        )
        DefaultParamsWriter.saveMetadata(
            stand_in,
            path,
            _context(self),
            extraMetadata={"settings": stage._settings},
            paramMap=stage._defaults() | stage._public_options(),
        )


def load_stage(cls: type[S], path: str) -> S:
    metadata = DefaultParamsReader.loadMetadata(
        path, _context(MLReader()), expectedClassName=f"{cls.__module__}.{cls.__name__}"
    )
    stage = cls._restored(metadata["paramMap"], metadata["settings"])
    stage.uid = metadata["uid"]
    return stage

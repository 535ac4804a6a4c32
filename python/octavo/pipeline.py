from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core, stages
from ._frames import transform_pandas
from ._plan import Options, Plan
from .stage import Transformer

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Self


class PipelineModel(Transformer):
    """Stages in order. On Spark, any of Spark ML's own transformers may stand among them."""

    def __init__(self, stages: Iterable[Any]) -> None:
        super().__init__()
        self.stages = list(stages)

    @classmethod
    def built_in(cls, name: str) -> Self:
        """The pipeline that `octavo NAME` runs."""
        return cls._of(_core.Pipeline.built_in(name))

    @classmethod
    def from_json(cls, text: str) -> Self:
        """From the content of a pipeline file, which takes ScaleDP-TS's defaults."""
        return cls._of(_core.Pipeline.from_json(text))

    def to_json(self) -> str:
        """The content of a pipeline file, with every option spelled out and no secrets."""
        return Plan(self._parts(), Options()).pipeline.to_json()

    def setStages(self, value: Iterable[Any]) -> Self:
        self.stages = list(value)
        return self

    def copy(self, extra: object = None) -> Self:
        return type(self)(stage.copy(extra) for stage in self.stages)

    def write(self) -> Any:
        import pyspark.ml

        return pyspark.ml.PipelineModel(self.stages).write()

    @classmethod
    def load(cls, path: str) -> Self:
        import pyspark.ml

        return cls(pyspark.ml.PipelineModel.load(path).stages)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(stages={self.stages})"

    def _parts(self) -> list[Any]:
        nested = (s._parts() if isinstance(s, Transformer) else [s] for s in self.stages)
        return [part for parts in nested for part in parts]

    @classmethod
    def _of(cls, pipeline: _core.Pipeline) -> Self:
        described = (stage.describe() for stage in pipeline.stages())
        return cls(
            stages.CLASSES[one["type"]]._restored(one["options"], one["settings"])
            for one in described
        )


class PandasPipeline(PipelineModel):
    """A pipeline whose results are pandas frames, with the seconds taken in `execution_time`."""

    def fromFile(self, filename: str | os.PathLike[str]) -> pd.DataFrame:
        result = self._from_one(Path(filename), os.fspath(filename))
        if "content" in result:
            cells = result["content"]
            data = Path(filename).read_bytes() if Path(filename).is_file() else b""
            result["content"] = [data if isinstance(cell, Path) else cell for cell in cells]
        return result

    def fromBinary(self, data: bytes, filename: str = "memory") -> pd.DataFrame:
        return self._from_one(data, filename)

    def fromDict(self, data: dict[str, Any]) -> pd.DataFrame:
        """From a list of values for each column."""
        import pandas as pd

        return self.fromPandas(pd.DataFrame(data))

    def fromPandas(self, data: pd.DataFrame) -> pd.DataFrame:
        started = time.perf_counter()
        plan = Plan(self._parts(), Options())
        result = transform_pandas(plan, data)
        seconds = {name: round(spent / 1000, 4) for name, spent in plan.milliseconds.items()}
        total = round(time.perf_counter() - started, 4)
        return result.assign(execution_time=json.dumps({"stages": seconds, "total": total}))

    def _from_one(self, content: object, path: str) -> pd.DataFrame:
        return self.fromDict({"content": [content], "path": [path], "resolution": [0]})

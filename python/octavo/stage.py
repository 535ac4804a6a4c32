"""The base of every stage: those of the registry, and those that users write."""

from __future__ import annotations

import copy
import inspect
import os
from collections.abc import Callable, Iterator
from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar

from . import _core
from ._declare import declaration
from ._pydantic import ModelSchema

if TYPE_CHECKING:
    from typing_extensions import Self

#: They only tuned ScaleDP on Spark. The core accepts and drops them.
SPARK_TUNING = {"partitionMap": False, "numPartitions": 0, "batchSize": 1}


class _Identified:
    """A base of its own, as Python cannot add to the bases of a class that has only `object`."""

    def __init__(self) -> None:
        self.uid = f"{type(self).__name__}_{os.urandom(6).hex()}"


class Transformer(_Identified):
    """What stages and pipelines share. With PySpark imported, it is one of Spark ML's too."""

    def _parts(self) -> list[Any]:
        """The stages, flattened."""
        return [self]

    def transform(
        self,
        dataset: Any,
        *,
        threads: int = 0,
        password: str = "",
        vars: dict[str, Any] | None = None,
    ) -> Any:
        """Runs on a Spark, pandas or Polars frame or an Arrow table, and returns one like it.

        Dicts, paths, bytes and images, alone or in any iterable, give a list of dicts.

        `threads` is by default one a core, or on Spark `spark.task.cpus`. `password` opens locked
        PDFs. `vars` are what `var` conditions test.
        """
        from ._transform import Options, transform

        return transform(self._parts(), dataset, Options(threads, password, vars or {}))

    def stream(
        self,
        dataset: Any,
        *,
        threads: int = 0,
        password: str = "",
        vars: dict[str, Any] | None = None,
    ) -> Iterator[dict[str, Any]]:
        """As `transform`, but yields each row when it is ready, working only a few pages ahead."""
        from ._transform import Options, stream

        return stream(self._parts(), dataset, Options(threads, password, vars or {}))

    def write(self) -> Any:
        """A Spark ML writer."""
        raise NotImplementedError

    def save(self, path: str) -> None:
        """Saves in Spark ML's format, through the active Spark session."""
        self.write().save(path)


class Stage(Transformer):
    """A step of a pipeline. To write one, give a subclass an annotated `apply`:

        class Shout(Stage):
            marks: int = 1

            def apply(self, text: Document) -> str:
                return text.text.upper() + "!" * self.marks

    Its arguments are the default input columns, and annotated attributes are parameters.
    """

    _type: ClassVar[str] = ""  #: The name in the registry, unless it is written in Python.
    _declared: ClassVar[dict[str, Any]] = {}
    _description: ClassVar[dict[str, Any]] = {}  #: As `octavo stages --json` prints it.
    _foreign = False  #: Its address was read from a file, so is sent no key of the environment's.

    def __init_subclass__(cls) -> None:
        if hasattr(cls, "apply"):
            if cls._type:
                raise TypeError(f"{cls._type} is native, and has no `apply` to replace.")
            cls._declared = declaration(cls, cls._declared)
        elif "_type" not in vars(cls):
            return
        cls._description = cls._spec().describe()
        for name in cls._defaults():
            _add_accessors(cls, name)
        keyword = inspect.Parameter.KEYWORD_ONLY
        cls.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [inspect.Parameter(n, keyword, default=d) for n, d in cls._defaults().items()]
        )

    def __init__(self, **options: Any) -> None:
        if not self._description:
            raise TypeError(f"{type(self).__name__} needs an `apply` method.")
        super().__init__()
        self._options: dict[str, Any] = {}
        self._settings: dict[str, Any] = {"id": "", "enabled": True, "when": None, "barrier": False}
        self.setParams(**options)

    def setParams(self, **options: Any) -> Self:
        """Checks the values at once, unless a required parameter is still to be set."""
        changed = self._options | {name: _stored(value) for name, value in options.items()}
        values = self._defaults() | changed
        waiting = any(p["required"] and not values[p["name"]] for p in self._description["params"])
        if not waiting or changed.keys() - self._defaults().keys():
            _core.make_stage(self._spec(), changed, self._settings)
        self._options = changed
        if any(p["address"] and p["name"] in options for p in self._description["params"]):
            self._foreign = False
        return self

    def setSettings(
        self,
        *,
        id: str = "",
        enabled: bool = True,
        when: dict[str, Any] | None = None,
        barrier: bool = False,
    ) -> Self:
        """Sets how the stage takes part in a run, as the same keys do in a pipeline file."""
        self._settings = {"id": id, "enabled": enabled, "when": when, "barrier": barrier}
        return self

    def getOrDefault(self, name: str) -> Any:
        value = (self._defaults() | self._options)[name]
        if name == "keepInputData" and value is None:
            return self._description["keepsInput"]["python"]
        return copy.copy(value)

    def hasParam(self, name: str) -> bool:
        return name in self._defaults()

    def isSet(self, name: str) -> bool:
        return name in self._options

    def explainParams(self) -> str:
        return "\n".join(
            f"{param['name']}: {param['help']} (default: {param['default']['python']!r})"
            for param in self._description["params"]
        )

    def copy(self, extra: object = None) -> Self:
        """`extra` is Spark ML's map of Param objects, none of which can be this stage's."""
        return copy.copy(self)

    def write(self) -> Any:
        from ._spark_ml import StageWriter

        return StageWriter(self)

    @classmethod
    def load(cls, path: str) -> Self:
        from ._spark_ml import load_stage

        return load_stage(cls, path)

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self._public_options().items())
        return f"{type(self).__name__}({options})"

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        own = {param["name"]: param["default"]["python"] for param in cls._description["params"]}
        return own | {name: value for name, value in SPARK_TUNING.items() if name not in own}

    @classmethod
    def _spec(cls, bind: Any = lambda options: list) -> _core.Spec:
        return _core.find_stage(cls._type) if cls._type else _core.python_spec(cls._declared, bind)

    @classmethod
    def _restored(cls, options: dict[str, Any], settings: dict[str, Any]) -> Self:
        """From every option spelled out. It keeps the model, and those that are not defaults."""
        defaults = cls._defaults()
        chosen = {k: v for k, v in options.items() if k == "model" or v != defaults.get(k)}
        stage = cls(**chosen).setSettings(**settings)
        stage._foreign = True
        return stage

    def _public_options(self) -> dict[str, Any]:
        secrets = {param["name"] for param in self._description["params"] if param["secret"]}
        return {name: value for name, value in self._options.items() if name not in secrets}

    def _native(self) -> _core.Stage:
        spec = self._spec(self._bind)
        if isinstance(schema := self._options.get("schema"), ModelSchema):
            spec = _core.checked_spec(spec, schema.fault_in)
        stage = _core.make_stage(spec, self._options, self._settings)
        return stage.with_foreign_address() if self._foreign else stage

    def _bind(self, options: dict[str, Any]) -> Callable[..., list[Any]]:
        bound: Any = self.copy()
        bound._options = options

        def outputs(*inputs: Any) -> list[Any]:
            result = bound.apply(*inputs)
            return list(result) if isinstance(result, Iterator) else [result]

        return outputs


class Secretive(Stage):
    """A base for stages that have a secret parameter. A copy keeps it, and a pickle does not."""

    def __getstate__(self) -> dict[str, Any]:
        public = self._public_options()
        # Its address was meant for that key, so the environment's must not take its place.
        foreign = self._foreign or public != self._options
        return vars(self) | {"_options": public, "_foreign": foreign}

    def __copy__(self) -> Self:
        return self._with_state(vars(self))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self._with_state(copy.deepcopy(vars(self), memo))

    @classmethod
    def _with_state(cls, state: dict[str, Any]) -> Self:
        stage = object.__new__(cls)
        vars(stage).update(state)
        return stage


def _stored(value: Any) -> Any:
    """A copy of an option's value, in the types of JSON."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, type) and hasattr(value, "model_json_schema"):
        return ModelSchema.of(value)
    if isinstance(value, dict):
        return {name: _stored(item) for name, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list | tuple | set):
        return [_stored(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def accessor_suffix(name: str) -> str:
    return "".join(part[:1].upper() + part[1:] for part in name.split("_"))


def _add_accessors(cls: type[Stage], name: str) -> None:
    def get(self: Stage) -> Any:
        return self.getOrDefault(name)

    def set(self: Stage, value: Any) -> Any:
        return self.setParams(**{name: value})

    setattr(cls, name, property(get, set))
    setattr(cls, f"get{accessor_suffix(name)}", get)
    setattr(cls, f"set{accessor_suffix(name)}", set)

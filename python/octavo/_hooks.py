"""Fits Octavo into pandas, Polars and PySpark, whether they are imported before it or after.

Importing them here would cost every script up to a second.
"""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from . import display
from .stage import Transformer


def _add_show_methods(module: ModuleType) -> None:
    for show in display.METHODS:
        setattr(module.DataFrame, show.__name__, show)


def _join_spark_ml(module: ModuleType) -> None:
    # Spark ML asks isinstance of both classes, and only the first takes virtual subclasses.
    module.Transformer.register(Transformer)
    writable = module.util.MLWritable
    if not issubclass(Transformer, writable):
        Transformer.__bases__ += (writable,)


_HOOKS: dict[str, Callable[[ModuleType], None]] = {
    "pandas": _add_show_methods,
    "polars": _add_show_methods,
    "pyspark.sql": _add_show_methods,
    "pyspark.sql.connect.dataframe": _add_show_methods,
    "pyspark.ml": _join_spark_ml,
}


class _ThenHook:
    """A module's own loader, followed by its hook."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _HOOKS[module.__name__](module)


class _Finder:
    def __init__(self) -> None:
        self._asking: set[str] = set()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _HOOKS or name in self._asking or target is not None:
            return None
        self._asking.add(name)
        try:
            spec: Any = find_spec(name)
        finally:
            self._asking.remove(name)
        if spec is None or spec.origin is None:
            return None
        spec.loader = _ThenHook(spec.loader)
        return spec  # type: ignore[no-any-return]


def install() -> None:
    for name, hook in _HOOKS.items():
        if module := sys.modules.get(name):
            hook(module)
    sys.meta_path.insert(0, _Finder())

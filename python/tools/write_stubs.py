"""Writes the type stubs of the modules whose classes come from the registry: write_stubs.py DIR."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import octavo
from octavo import _fields, records, stages
from octavo.stage import SPARK_TUNING, accessor_suffix

HEADER = "# Generated from Octavo's registry.\n"

#: What a parameter of each of the core's types gives, and what it also takes.
TYPES = {
    "boolean": ("bool", ""),
    "integer": ("int", ""),
    "number": ("float", ""),
    "string": ("str", " | PathLike[str] | Enum"),
    "strings": ("list[str]", " | tuple[str, ...] | str"),
}


def parameters(description: dict[str, Any]) -> dict[str, tuple[str, str, Any]]:
    """For each parameter: the type that it gives, the type that it takes, and its default."""
    found = {name: (type(v).__name__, type(v).__name__, v) for name, v in SPARK_TUNING.items()}
    own = {}
    for param in description["params"]:
        gives, also = TYPES[param["type"]]
        also += " | dict[str, Any] | type" if param["json"] else ""
        gives += " | None" if param["nullable"] else ""
        own[param["name"]] = (gives, gives + also, param["default"]["python"])
    return own | {name: types for name, types in found.items() if name not in own}


def stage_class(cls: Any) -> Iterator[str]:
    params = parameters(cls._description)
    yield f"class {cls.__name__}(Stage):"
    yield f"    {cls.__doc__!r}"
    yield "    def __init__(\n        self,\n        *,"
    yield from (f"        {n}: {takes} = {default!r}," for n, (_, takes, default) in params.items())
    yield "    ) -> None: ..."
    for name, (gives, takes, _) in params.items():
        yield f"    {name}: {gives}"
        yield f"    def get{accessor_suffix(name)}(self) -> {gives}: ..."
        yield f"    def set{accessor_suffix(name)}(self, value: {takes}) -> Self: ..."
    if hasattr(cls, "box_to_formatted_text"):
        yield "    box_to_formatted_text = staticmethod(_Formatting.box_to_formatted_text)"


def stages_stub() -> Iterator[str]:
    yield """from collections.abc import Iterable
from enum import Enum
from os import PathLike
from typing import Any
from typing_extensions import Self
from .records import Box
from .stage import Stage

CLASSES: dict[str, type[Stage]]

class _Formatting:
    @staticmethod
    def box_to_formatted_text(boxes: Iterable[Box], line_tolerance: float = 0) -> str: ...
"""
    for name, cls in stages.CLASSES.items():
        yield from stage_class(cls) if name == cls.__name__ else [f"{name} = {cls.__name__}"]
    yield f"__all__ = {stages.__all__}"


def fields_stub() -> Iterator[str]:
    yield """from dataclasses import dataclass
from typing import Any
from . import records

SCHEMAS: dict[str, dict[str, str]]

class Record:
    @classmethod
    def get_schema(cls) -> Any: ...
"""
    for name, fields in _fields.SCHEMAS.items():
        yield f"@dataclass\nclass {name}(Record):"
        yield from (f"    {field}: {_fields.annotation(t)} = ..." for field, t in fields.items())
    plain = [name for name, cls in records.CLASSES.items() if cls is getattr(_fields, name)]
    yield f"__all__ = {plain}"


def package_stub() -> Iterator[str]:
    yield "from . import metrics as metrics\n\n__version__: str"
    for name in sorted({*octavo.__all__, *records.__all__} - {"metrics", "__version__"}):
        module = getattr(octavo, name).__module__.replace("_fields", "records")
        yield f"from {'octavo._core' if module == 'octavo' else module} import {name} as {name}"
    yield f"__all__ = {octavo.__all__}"


if __name__ == "__main__":
    stubs = {"stages": stages_stub(), "_fields": fields_stub(), "__init__": package_stub()}
    for module, lines in stubs.items():
        Path(sys.argv[1], f"{module}.pyi").write_text(HEADER + "\n".join(lines) + "\n", "utf-8")

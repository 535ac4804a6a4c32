"""A dataclass for each of the core's field lists. `records` adds their methods."""

from dataclasses import field, make_dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _core

SCHEMAS: dict[str, dict[str, str]] = _core.describe_schemas()

_PLAIN = {"string": str, "binary": bytes, "boolean": bool, "int": int, "double": float}


class Record:
    __slots__ = ()

    @classmethod
    def get_schema(cls) -> Any:
        """The record's type on Spark."""
        from .spark import struct_type

        return struct_type(next(base.__name__ for base in cls.__mro__ if base.__name__ in SCHEMAS))


def annotation(type_name: str) -> str:
    """Python's spelling of a type in `SCHEMAS`."""
    if type_name == "variant":
        return "Any"
    if type_name.startswith("array<"):
        return f"list[{annotation(type_name[len('array<') : -1])}]"
    return _PLAIN[type_name].__name__ if type_name in _PLAIN else f"records.{type_name}"


def _field(type_name: str) -> Any:
    if type_name == "variant":
        return field(default=None)
    if type_name in _PLAIN:
        return field(default=_PLAIN[type_name](), repr=type_name != "binary")
    return field(default_factory=globals().get(type_name, list))


for _name, _types in SCHEMAS.items():
    globals()[_name] = make_dataclass(
        _name,
        [(name, annotation(type_name), _field(type_name)) for name, type_name in _types.items()],
        bases=(Record,),
        slots=True,
    )
    globals()[_name].__module__ = __name__

if TYPE_CHECKING:  # Users' type checkers read the generated _fields.pyi instead.
    Box: TypeAlias = Any
    Document: TypeAlias = Any
    Image: TypeAlias = Any

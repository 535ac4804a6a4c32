"""Reads the declaration of a stage that is written in Python off its annotations."""

import inspect
import re
from collections.abc import Generator, Iterator
from types import UnionType
from typing import Any, ClassVar, Union, get_args, get_origin, get_type_hints

from .records import CLASSES

#: The core's types of parameter.
PARAM_TYPES: dict[Any, str] = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list[str]: "strings",
}

_KINDS: dict[Any, str] = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    bytes: "bytes",
    list: "list",
    dict: "record",
    **{cls: name for name, cls in CLASSES.items()},
}


def _without_none(hint: Any) -> Any:
    if get_origin(hint) not in (Union, UnionType):
        return hint
    others = [option for option in get_args(hint) if option is not type(None)]
    return others[0] if len(others) == 1 else hint


def _kind(hint: Any, what: str) -> str:
    hint = _without_none(hint)
    if kind := _KINDS.get(get_origin(hint) or hint):
        return kind
    raise TypeError(f"Annotate {what} with one of: {', '.join(cls.__name__ for cls in _KINDS)}.")


def _params(cls: type, inherited: dict[str, Any]) -> dict[str, Any]:
    params = {name: dict(param) for name, param in inherited.items()}
    for name, hint in inspect.get_annotations(cls, eval_str=True).items():
        if name.startswith("_") or name == "outputCol" or ClassVar in (hint, get_origin(hint)):
            continue
        if _without_none(hint) not in PARAM_TYPES:
            raise TypeError(
                f"The parameter {cls.__name__}.{name} must be a bool, int, float, str or list[str]."
            )
        params[name] = {
            "type": PARAM_TYPES[_without_none(hint)],
            "nullable": _without_none(hint) != hint,
            "default": None,
        }
    for name in params.keys() & vars(cls).keys():
        params[name]["default"] = vars(cls)[name]
    return params


def declaration(cls: Any, parent: dict[str, Any]) -> dict[str, Any]:
    """What `_core.python_spec` takes. `parent` is that of the class which `cls` extends."""
    hints = get_type_hints(cls.apply)
    _self, *columns = inspect.signature(cls.apply).parameters
    output = hints.get("return")
    if get_origin(output) in (Iterator, Generator):
        output = get_args(output)[0]
    snake_case = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()
    return {
        "name": cls.__name__,
        "summary": cls.__doc__ or "",
        "inputs": {c: _kind(hints.get(c), f"`{c}` of {cls.__name__}.apply") for c in columns},
        "output": _kind(output, f"the result of {cls.__name__}.apply"),
        "outputCol": vars(cls).get("outputCol", parent.get("outputCol", snake_case)),
        "params": _params(cls, parent.get("params", {})),
    }

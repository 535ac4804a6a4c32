"""The calls to the libraries of the optional extras, a module for each. See docs/extras.md.

The stages themselves are in python/src/library*.cpp.
"""

import fcntl
import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from tempfile import gettempdir
from types import ModuleType
from typing import Any, NamedTuple

from .._core import OctavoError


class Found(NamedTuple):
    corners: Sequence[Sequence[float]]  #: In pixels, clockwise from the text's top left.
    text: str
    score: float


#: What an engine returns for an Image.
Lines = list[list[Found]]


def upright(points: Any) -> list[tuple[float, float]]:
    """The corners of the level rectangle around some points."""
    xs, ys = zip(*points, strict=True)
    left, top, right, bottom = map(float, (min(xs), min(ys), max(xs), max(ys)))
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def extra(name: str) -> ModuleType:
    # The Hugging Face client, which several of them use, reads this when it is imported.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        return import_module(f".{name}", __name__)
    except ModuleNotFoundError as error:
        raise OctavoError(
            f'{error}. Install Octavo with its extra "{name}", as in pip install ".[{name}]".'
        ) from error


def load(engine: str, **model: Any) -> Any:
    name, _, cls = engine.partition(".")
    module = extra(name)
    # Spark's workers start together, and would spoil each other's download of the same file.
    with Path(gettempdir(), f"octavo-{name}-{os.getuid()}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return getattr(module, cls)(**model)

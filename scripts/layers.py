"""Which C++ files may include which. docs/architecture.md draws the same order."""

import posixpath
import re
from collections.abc import Iterator

# Lowest first. A file may include its own folder and those before it.
LAYERS = [
    "include/octavo",
    "src/base",
    "src/schema",
    "src/geometry",
    "src/text",
    "src/imaging",
    "src/nn",
    "src/ports",
    "src/pdf",
    "src/ocr",
    "src/vision",
    "src/llm",
    "src/pipeline",
    "src/stages",
    "src/native",
]
# These may include any layer, but not one another.
FRONT_ENDS = ["cli", "python", "js", "tools", "tests", "bench", "examples"]
# Public headers that belong to a higher layer than the rest. call.hpp is not one, since algorithms
# and ports need its `parallel_for` and `check_cancelled`.
PIPELINE_HEADERS = {"describe", "octavo", "pipeline", "spec", "stage", "stages"}


def layer_of(path: str) -> str | None:
    if path.removeprefix("include/octavo/").removesuffix(".hpp") in PIPELINE_HEADERS:
        return "src/pipeline"
    return next((part for part in LAYERS + FRONT_ENDS if path.startswith(part + "/")), None)


def resolved(file: str, header: str) -> str:
    if header.startswith("."):
        return posixpath.normpath(posixpath.join(posixpath.dirname(file), header))
    return ("include/" if header.startswith("octavo/") else "src/") + header


def faults(file: str, source: bytes) -> Iterator[str]:
    """`file` is relative to the repository's root."""
    own = layer_of(file)
    if own is None:
        yield f"{file} is in no layer. Add its folder to scripts/layers.py."
        return
    for header in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', source.decode(), re.MULTILINE):
        path = resolved(file, header)
        used = layer_of(path)
        if used is None or own == "tests":
            continue
        if file.startswith("include/") and not path.startswith("include/"):
            yield f"{file} is public, and includes {header}, which is not installed."
        elif used in FRONT_ENDS and used != own:
            yield f"{file} includes {header}, from a front end."
        elif own in LAYERS and used in LAYERS[LAYERS.index(own) + 1 :]:
            yield f"{file} includes {header}, from a layer above it."

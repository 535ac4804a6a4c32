"""Tells the core where PDFium and ONNX Runtime are, without importing their Python modules."""

from importlib.util import find_spec
from pathlib import Path

from . import _core


def locate() -> None:
    for package in ("onnxruntime", "pypdfium2_raw"):
        spec = find_spec(package)
        if spec and spec.origin:
            _core.add_package_folder(str(Path(spec.origin).parent.parent))

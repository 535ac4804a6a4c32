"""Reads documents with a pipeline of stages. See docs/python.md."""

from . import _engines, _hooks, metrics, records, stages
from ._core import ConfigError, OctavoError, release_models
from ._core import version as __version__
from .display import show_image, show_json, show_ner, show_pdf, show_text, visualize_ner
from .enums import OEM, PSM, Device, ImageType, TessLib
from .pipeline import PandasPipeline, PipelineModel
from .records import *  # noqa: F403
from .spark import ScaleDPSession, read_pages
from .stage import Stage
from .stages import *  # noqa: F403

__all__ = [
    "OEM",
    "PSM",
    "ConfigError",
    "Device",
    "ImageType",
    "OctavoError",
    "PandasPipeline",
    "PipelineModel",
    "ScaleDPSession",
    "Stage",
    "TessLib",
    "__version__",
    "metrics",
    "read_pages",
    "release_models",
    "show_image",
    "show_json",
    "show_ner",
    "show_pdf",
    "show_text",
    "visualize_ner",
]
__all__ += stages.__all__
# `import *` must not replace the Image that a notebook took from PIL.
__all__ += [name for name in records.__all__ if name != "Image"]

_engines.locate()
_hooks.install()

"""A class for each stage in the core's registry. stages.pyi is generated from the same."""

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from . import _core
from .records import Box
from .stage import Secretive, Stage


class _Formatting:
    """For each stage that has `keepFormatting`."""

    @staticmethod
    def box_to_formatted_text(boxes: Iterable[Box], line_tolerance: float = 0) -> str:
        return _core.formatted_text(boxes, line_tolerance)


class _NerNotice:
    _given: ClassVar[bool] = False

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if "model" not in options and not _NerNotice._given:
            _NerNotice._given = True
            warnings.warn(
                f"Ner() uses {self.getModel()}, for people, places and "  # type: ignore[attr-defined]
                "organisations. ScaleDP's default was a biomedical model: for that, pass "
                'model="d4data/biomedical-ner-all".',
                stacklevel=2,
            )


def _stage_class(description: dict[str, Any]) -> type[Stage]:
    name, params = description["name"], description["params"]
    bases: list[type] = [Secretive if any(param["secret"] for param in params) else Stage]
    if any(param["name"] == "keepFormatting" for param in params):
        bases.append(_Formatting)
    if name == "Ner":
        bases.insert(0, _NerNotice)
    doc = [description["summary"], "", *(f"{p['name']}: {p['help']}" for p in params)]
    namespace = {"_type": name, "__doc__": "\n".join(doc), "__module__": __name__}
    return type(name, tuple(bases), namespace)


def _stage_classes() -> dict[str, type[Stage]]:
    classes: dict[str, type[Stage]] = {}
    for description in (spec.describe() for spec in _core.registered_stages()):
        names = [description["name"], *description["aliases"]]
        classes |= dict.fromkeys(names, _stage_class(description))
    return classes


#: By name and by alias.
CLASSES = _stage_classes()
globals().update(CLASSES)
__all__ = list(CLASSES)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...

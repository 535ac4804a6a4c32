"""The records that stages exchange: dataclasses with ScaleDP's fields and methods."""

from __future__ import annotations

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from typing import TYPE_CHECKING, Any

from . import _core, _fields

if TYPE_CHECKING:
    import numpy as np
    import PIL.Image
    from numpy.typing import NDArray

__all__ = list(_fields.SCHEMAS)


class Box(_fields.Box):
    """A rectangle in pixels, y down, turned clockwise about its centre by `angle` degrees."""

    __slots__ = ()

    @staticmethod
    def from_bbox(box: Sequence[float], angle: float = 0, label: str = "", score: float = 0) -> Box:
        left, top, right, bottom = box
        size = int(right - left), int(bottom - top)
        return Box(label, float(score), int(left), int(top), *size, angle)

    @staticmethod
    def from_polygon(
        polygon_points: Iterable[Sequence[float]],
        text: str = "",
        score: float = 1.0,
        padding: int = 0,
    ) -> Box:
        """The smallest box around four points."""
        points = [(float(x), float(y)) for x, y in polygon_points]
        if len(points) != 4:
            raise ValueError(f"A box is made from 4 points, not {len(points)}.")
        return replace(_core.box_from_polygon(points, padding), text=text, score=score)

    def bbox(self, padding: int = 0) -> list[int]:
        """Left, top, right and bottom, before the box is turned."""
        right, bottom = self.x + self.width, self.y + self.height
        return [self.x - padding, self.y - padding, right + padding, bottom + padding]

    def shape(self, padding: int = 0) -> list[tuple[int, int]]:
        left, top, right, bottom = self.bbox(padding)
        return [(left, top), (right, bottom)]

    def scale(self, factor: float, padding: int = 0) -> Box:
        """As in ScaleDP, the padding grows only the left and the top."""
        x, y = (int(at * factor) - padding for at in (self.x, self.y))
        width, height = (int(size * factor) + padding for size in (self.width, self.height))
        return replace(self, x=x, y=y, width=width, height=height)

    def json(self) -> dict[str, Any]:
        return {"text": self.text}

    def to_string(self) -> Box:
        return replace(self, text=str(self.text))

    def is_rotated(self) -> bool:
        return _core.is_rotated(self)

    @staticmethod
    def iou(box1: Box, box2: Box) -> float:
        return _core.iou(box1, box2)

    @staticmethod
    def merge(box1: Box, box2: Box) -> Box:
        return _core.merge(box1, box2)

    @staticmethod
    def is_on_same_line(
        box1: Box, box2: Box, angle_thresh: float = 10.0, line_thresh: float = 0.5
    ) -> bool:
        return _core.on_same_line(box1, box2, angle_thresh, line_thresh)

    @staticmethod
    def merge_overlapping_boxes(
        boxes: Iterable[Box],
        iou_threshold: float = 0.3,
        angle_thresh: float = 10.0,
        line_thresh: float = 0.5,
    ) -> list[Box]:
        return _core.merge_overlapping(boxes, iou_threshold, angle_thresh, line_thresh)


class Document(_fields.Document):
    """A page's text, and its word boxes in the order of that text."""

    __slots__ = ()
    #: The field's own slot. Until its boxes are first asked for, it holds the core's Document.
    _bboxes = vars(_fields.Document)["bboxes"]

    @property
    def bboxes(self) -> list[Box]:
        if isinstance(held := self._bboxes, _core.Value):
            self._bboxes = held.bboxes()
        boxes: list[Box] = self._bboxes
        return boxes

    @bboxes.setter
    def bboxes(self, value: list[Box]) -> None:
        self._bboxes = value

    def merge(self, document: Document) -> Document:
        """`document`, followed on a new line by this one."""
        return replace(
            document,
            text=f"{document.text}\n{self.text}",
            bboxes=[*document.bboxes, *self.bboxes],
            exception=document.exception or self.exception,
        )


class Image(_fields.Image):
    """A page or a picture. One that a stage made is drawn and encoded only when asked for."""

    __slots__ = ("_data",)
    _data: bytes | _core.Picture

    @property
    def data(self) -> bytes:
        return self._data.encoded() if isinstance(self._data, _core.Picture) else self._data

    @data.setter
    def data(self, value: bytes) -> None:
        self._data = value

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, name) for name in _fields.SCHEMAS["Image"])

    @staticmethod
    def from_binary(
        data: bytes,
        path: str = "memory",
        imageType: str = "file",
        resolution: int | None = None,
        width: int | None = None,
        height: int | None = None,
    ) -> Image:
        """From an image file's content. What is not given is read from it."""
        image = _core.image_from_bytes(bytes(data), as_plain(imageType))
        image.path = path
        image.resolution = resolution or image.resolution
        image.width = width or image.width
        image.height = height or image.height
        return image

    @staticmethod
    def from_pil(
        data: PIL.Image.Image, path: str = "memory", imageType: str = "file", resolution: int = 0
    ) -> Image:
        """As a viewer shows it: upright, and on white."""
        from PIL.ImageOps import exif_transpose

        picture: Any = exif_transpose(data)
        resolution = resolution or round(data.info.get("dpi", [0])[0])
        if picture.mode in ("L", "RGB") and "transparency" not in picture.info:
            shape = [picture.height, picture.width, len(picture.mode)]
            pixels = memoryview(picture.tobytes()).cast("B", shape)
            image = _core.image_from_pixels(pixels, resolution, as_plain(imageType))
            image.path = path
            return image
        # Transparency and depth are the core's business, so these go to it as files.
        if picture.mode in ("CMYK", "YCbCr", "HSV", "F"):
            picture = picture.convert("RGB")
        file = io.BytesIO()
        picture.save(file, "PNG", compress_level=1)
        return Image.from_binary(file.getvalue(), path, imageType, resolution)

    @staticmethod
    def from_numpy(
        data: NDArray[np.uint8], path: str = "memory", imageType: str = "file", resolution: int = 0
    ) -> Image:
        """From grey (height, width) or RGB (height, width, 3) pixels."""
        if data.dtype != "uint8" or data.ndim < 2 or data.shape[2:] not in ((), (1,), (3,)):
            raise ValueError(
                "An image is an array of uint8, of shape (height, width) or (height, width, 3), "
                f"not of {data.dtype} and {data.shape}."
            )
        pixels = data[:, :, None] if data.ndim == 2 else data
        image = _core.image_from_pixels(pixels.copy("C").data, resolution, as_plain(imageType))
        image.path = path
        return image

    def to_numpy(self) -> NDArray[np.uint8]:
        """RGB pixels, of shape (height, width, 3)."""
        import numpy as np

        pixels, *shape = _core.pixels(self, True)
        return np.frombuffer(pixels, np.uint8).reshape(shape)

    def to_cv2(self) -> NDArray[np.uint8]:
        """As `to_numpy`, in OpenCV's order: blue, green, red."""
        return self.to_numpy()[:, :, ::-1].copy()

    def to_pil(self) -> PIL.Image.Image:
        import PIL.Image

        pixels, height, width, channels = _core.pixels(self, False)
        return PIL.Image.frombytes("L" if channels == 1 else "RGB", (width, height), pixels)

    def to_io_stream(self) -> io.BytesIO:
        return io.BytesIO(self.data)

    def to_webp(self) -> Image:
        return self._as("webp")

    def _as(self, image_type: str) -> Image:
        pixels, *shape = _core.pixels(self, False)
        view = memoryview(pixels).cast("B", shape)
        image = _core.image_from_pixels(view, self.resolution, image_type)
        image.path = self.path
        return image

    def _repr_png_(self) -> bytes | None:
        return None if self.exception else self._as("png").data


def as_plain(value: Any) -> Any:
    """`value` in types that the core reads, or `value` itself if there is no such form."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "asDict"):  # Spark's Row.
        return value.asDict()
    if isinstance(value, tuple | set | frozenset):
        return list(value)
    if hasattr(value, "getexif"):
        return Image.from_pil(value, path="")
    if hasattr(value, "ndim") and hasattr(value, "tolist"):
        return Image.from_numpy(value, path="") if value.ndim > 1 else value.tolist()
    return value


#: By name. A record that has no methods is its dataclass.
CLASSES: dict[str, type] = {
    name: globals().setdefault(name, getattr(_fields, name)) for name in _fields.SCHEMAS
}
_core.set_record_classes(CLASSES, as_plain)

if TYPE_CHECKING:
    from ._fields import *  # noqa: F403

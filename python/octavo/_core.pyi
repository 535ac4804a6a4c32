"""The native module, built from python/src/. Kinds of column go by the core's names for them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, final

from typing_extensions import Buffer, Self

from .records import Box, Image

version: str

class OctavoError(Exception): ...
class ConfigError(OctavoError, ValueError): ...

def add_package_folder(folder: str, /) -> None: ...
def release_models() -> None:
    """Frees the models that no run is using. They load again when next needed."""

def group_colour(group: str, /) -> str:
    """As "#rrggbb": the colour in which ImageDrawBoxes draws the group."""

def files_in(folder: object, /) -> list[str]:
    """The PDFs and images at any depth, as the command line finds them."""

@final
class Value:
    """A value that stays native until a part of it is asked for."""

    def names(self) -> list[str]: ...
    def field(self, name: str, /) -> Any: ...
    def bboxes(self) -> list[Any]:
        """Those of a Document."""

class Cells:
    """Gives rows' cells. Neighbouring rows that hold the very same value get the same object."""

    def of(self, row: Value, name: str, /) -> Any: ...

def describe_schemas() -> dict[str, dict[str, str]]: ...
def set_record_classes(classes: dict[str, type], simplify: Callable[[Any], object], /) -> None:
    """`simplify` turns an object into one that the core can read, or returns it if it cannot."""

@final
class Picture:
    def encoded(self) -> bytes: ...

def image_from_bytes(file: bytes, image_type: str, /) -> Image: ...
def image_from_pixels(pixels: Buffer, dpi: int, image_type: str, /) -> Image:
    """`pixels` is contiguous, and of shape (height, width, channels)."""

def pixels(image: Image, rgb: bool, /) -> tuple[bytearray, int, int, int]:
    """The pixels, height, width and channels. Unless `rgb`, a grey picture has one channel."""

def box_from_polygon(points: Sequence[tuple[float, float]], padding: int, /) -> Box: ...
def is_rotated(box: Box, /) -> bool: ...
def iou(a: Box, b: Box, /) -> float: ...
def merge(a: Box, b: Box, /) -> Box: ...
def on_same_line(a: Box, b: Box, degrees: float, offset: float, /) -> bool: ...
def merge_overlapping(
    boxes: Iterable[Box], min_iou: float, degrees: float, offset: float, /
) -> list[Box]: ...
def formatted_text(boxes: Iterable[Box], tolerance: float, /) -> str: ...

@final
class Spec:
    def describe(self) -> dict[str, Any]: ...

def registered_stages() -> list[Spec]: ...
def find_stage(name: str, /) -> Spec: ...
def python_spec(
    declaration: dict[str, Any], bind: Callable[[dict[str, Any]], Callable[..., list[Any]]], /
) -> Spec:
    """`bind` takes checked options, and gives a function from a row's inputs to its outputs."""

def checked_spec(spec: Spec, fault_in: Callable[[Any], str], /) -> Spec:
    """`spec`, whose stage fails with whatever text `fault_in` gives for an output."""

@final
class Stage:
    def with_foreign_address(self) -> Stage: ...
    def describe(self) -> dict[str, Any]:
        """Its `type`, `settings`, and all its `options` in Python's units."""

def make_stage(spec: Spec, options: dict[str, Any], settings: dict[str, Any], /) -> Stage: ...

@final
class Pipeline:
    def __init__(self, stages: Sequence[Stage], /) -> None: ...
    @staticmethod
    def from_json(text: str, /) -> Pipeline: ...
    @staticmethod
    def built_in(name: str, /) -> Pipeline: ...
    def stages(self) -> list[Stage]: ...
    def to_json(self) -> str: ...

@final
class Segment:
    """The enabled stages [first, last) of a pipeline whose input has these names and kinds."""

    def __init__(self, columns: Sequence[tuple[str, str]], first: int, last: int, /) -> None: ...
    def scopes(self, pipeline: Pipeline, /) -> list[int]:
        """What each stage must see at once: 0 a row, 1 a page, 2 a file, 3 the whole run."""

    def output_columns(self, pipeline: Pipeline, /) -> list[tuple[str, str]]: ...

@final
class Run:
    """Without a segment, the whole pipeline runs, wired against the first row."""

    def __init__(
        self,
        pipeline: Pipeline,
        rows: Iterator[dict[str, Any]],
        segment: Segment | None,
        options: dict[str, Any],
        on_download: Callable[[str, int, int, bool], None],
    ) -> None: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> Value: ...
    def close(self) -> None: ...
    def stage_milliseconds(self) -> dict[str, float]: ...

@final
class ArrowRows:
    def __init__(self, table: object, /) -> None: ...
    def kinds(self) -> dict[str, str]: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> dict[str, Value]: ...

@final
class ArrowBuilder:
    """A column may be a dotted path. The kind "int" is an integer of 32 bits."""

    def __init__(self, columns: Sequence[tuple[str, str]], schemas: dict[str, str] = ...) -> None:
        """`schemas` are the JSON Schemas, by column, that give extracted `data` its type."""

    def append(self, row: Value, /) -> None: ...
    def nbytes(self) -> int: ...
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        """Hands over the rows so far, and starts again."""

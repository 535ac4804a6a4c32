"""Shows results: as HTML in a notebook, and as text elsewhere.

Each function takes any dataset, and is also a method of data frames and of `transform`'s lists.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from . import _fields, _views, records, stages
from ._core import ConfigError, OctavoError
from ._datasets import library_of, rows_of
from ._frames import transform_items
from ._plan import Options, Plan
from ._views import View
from .records import Document, Image

Row = dict[str, Any]
Width = int | str | None


def show_image(
    data: Any,
    column: str = "",
    limit: int = 5,
    width: Width = None,
    show_meta: bool = True,
    boxes: Sequence[str] = (),
) -> None:
    """Shows Images or image files, with the boxes or entities of the columns in `boxes` on them."""
    rows = _head(data, limit)
    column = column or _guess(rows, Image, bytes)
    if _holds(rows, column, bytes):
        rows = _run([stages.PdfToImage(inputCol=column, outputCol=column)], rows, limit)
    if boxes:
        sources = [column, *([boxes] if isinstance(boxes, str) else boxes)]
        drawing = stages.ImageDrawBoxes(inputCols=sources, outputCol=column, lineWidth=2)
        rows = _run([drawing], rows, limit)
    _show_cards(rows, column, width, _views.picture, show_meta)


def show_pdf(
    data: Any, column: str = "", limit: int = 5, width: Width = None, show_meta: bool = True
) -> None:
    """Shows the first `limit` pages of PDF files or PdfDocuments."""
    rows = _head(data, limit)
    column = column or _guess(rows, records.CLASSES["PdfDocument"], bytes)
    reader = stages.PdfToImage(inputCol=column, outputCol="__page__", resolution=100)
    if not _holds(rows, column, bytes):
        reader.setPageCol("__number__")  # A PdfDocument is whole, whatever page its row names.
    _show_cards(_run([reader], rows, limit), "__page__", width, _views.picture, show_meta)


def show_text(
    data: Any, column: str = "", field: str = "text", limit: int = 20, width: Width = None
) -> None:
    """Shows Documents or strings. Images are read with Tesseract first."""
    rows = _head(data, limit)
    column = column or _guess(rows, Document, Image, bytes)
    if _holds(rows, column, bytes):
        rows = _run([stages.PdfToImage(inputCol=column, outputCol=column)], rows, limit)
    if _holds(rows, column, Image):
        reader = stages.TesseractOcr(inputCol=column, outputCol=column, keepFormatting=True)
        rows = _run([reader], rows, limit)
    _show_cards(rows, column, width, lambda cell: _views.text(str(_part(cell, field))))


def show_json(
    data: Any, column: str = "", field: str = "json_data", limit: int = 20, width: Width = None
) -> None:
    """Shows the JSON in a field of a column, indented."""
    rows = _head(data, limit)
    having = (name for row in rows for name, cell in row.items() if _at(cell, field) is not None)
    column = column or next(having, "data")

    def indented(cell: Any) -> View:
        content = _part(cell, field)
        try:
            content = json.loads(content) if isinstance(content, str) else content
        except ValueError:
            return _views.text(content)
        return _views.text(json.dumps(content, indent=2, ensure_ascii=False, default=str))

    _show_cards(rows, column, width, indented)


def show_ner(data: Any, column: str = "ner", limit: int = 20, truncate: bool = True) -> None:
    """Shows a table of the first `limit` entities, and any failures that come before the last."""
    header = ("path", "page", "entity_group", "score", "word", "start", "end")
    lines: list[list[str]] = []
    failures: list[View] = []
    if library_of(data) == "pyspark":
        from pyspark.sql.functions import size

        data = data.where((size(data[column].entities) > 0) | (data[column].exception != ""))
    for index, row in enumerate(_rows(data, limit)):
        ner = _cell(row, column)
        if ner is None:
            continue
        if ner.exception and len(failures) < limit:
            failures.append(_views.card(_caption(index, row, ner), ner.exception, None, None))
        for e in ner.entities:
            place = (ner.path.rpartition("/")[2], row.get("page", ""))
            cells = map(str, (*place, e.entity_group, f"{e.score:.2f}", e.word, e.start, e.end))
            lines.append([f"{c[:27]}..." if truncate and len(c) > 30 else c for c in cells])
        if len(lines) >= limit:
            break
    _show([*failures, _views.table(header, lines[:limit])])


def visualize_ner(
    data: Any, column: str = "ner", text_column: str = "text", limit: int = 20, width: Width = None
) -> None:
    """Shows each row's whole text, with its own entities marked."""
    cards = []
    for index, row in enumerate(_head(data, limit)):
        ner, text = _cell(row, column), _cell(row, text_column)
        body = _views.highlighted(_part(text or "", "text"), ner.entities if ner else [])
        cards.append(_views.card(_caption(index, row, ner), _failure(ner), body, width))
    _show(cards)


class Rows(list[Row]):
    """A list of rows that can show itself."""

    show_image = show_image
    show_pdf = show_pdf
    show_text = show_text
    show_json = show_json
    show_ner = show_ner
    visualize_ner = visualize_ner


METHODS: list[Callable[..., None]] = [show for show in vars(Rows).values() if callable(show)]

_BY_FIELDS = {frozenset(fields): records.CLASSES[name] for name, fields in _fields.SCHEMAS.items()}


def _revived(cell: Any) -> Any:
    """A cell from any kind of table, with its structs as records."""
    if hasattr(cell, "asDict"):
        cell = cell.asDict()
    if isinstance(cell, Mapping):
        fields = {name: _revived(part) for name, part in cell.items()}
        cls = _BY_FIELDS.get(frozenset(fields))
        return cls(**fields) if cls else fields
    if isinstance(cell, list) or getattr(cell, "ndim", 0) == 1:
        return [_revived(item) for item in cell]
    return bytes(cell) if isinstance(cell, bytearray) else cell


def _rows(data: Any, limit: int) -> Iterator[Row]:
    """Lazily. Spark is asked for only `limit` of them."""
    if library_of(data) == "pyspark":
        data = [row.asDict() for row in data.take(limit)]
    return ({name: _revived(cell) for name, cell in row.items()} for row in rows_of(data))


def _head(data: Any, limit: int) -> list[Row]:
    return list(islice(_rows(data, limit), limit))


def _run(steps: list[Any], rows: list[Row], limit: int) -> list[Row]:
    return list(islice(transform_items(Plan(steps, Options()), rows), limit))


def _at(cell: Any, name: str) -> Any:
    return cell.get(name) if isinstance(cell, Mapping) else getattr(cell, name, None)


def _part(cell: Any, field: str) -> Any:
    if isinstance(cell, str):
        return cell
    if (part := _at(cell, field)) is None:
        raise ConfigError(f'{type(cell).__name__} has no field "{field}".')
    return part


def _cell(row: Row, column: str) -> Any:
    if column in row:
        return row[column]
    root, *path = column.split(".")
    if root not in row:
        raise ConfigError(f'There is no column "{root}" among {", ".join(map(str, row))}.')
    cell = row[root]
    for name in path:
        cell = _at(cell, name)
    return cell


def _holds(rows: list[Row], column: str, cls: type) -> bool:
    return any(isinstance(_cell(row, column), (cls, Path) if cls is bytes else cls) for row in rows)


def _guess(rows: list[Row], *classes: type) -> str:
    """The last column of the first of `classes` that has one."""
    for cls in classes:
        for column in reversed(rows[0]) if rows else [""]:
            if not rows or _holds(rows[:1], column, cls):
                return column
    raise ConfigError(f"No column holds a {classes[0].__name__}. Name one with `column`.")


def _failure(cell: Any) -> str:
    return str(_at(cell, "exception") or "")


def _caption(index: int, row: Row, cell: Any) -> str:
    parts = [f"#{index}", str(_at(cell, "path") or row.get("path") or "").rpartition("/")[2]]
    if isinstance(row.get("page"), int):
        parts.append(f"page {row['page'] + 1}")
    if isinstance(cell, Image) and not cell.exception:
        parts.append(f"{cell.width} x {cell.height} px")
        parts.append(f"{cell.resolution} dpi" if cell.resolution else "")
    return ", ".join(filter(None, parts))


def _show_cards(
    rows: list[Row], column: str, width: Width, draw: Callable[[Any], View], captions: bool = True
) -> None:
    cards = []
    for index, row in enumerate(rows):
        cell = _cell(row, column)
        failure, body = _failure(cell), None
        try:
            body = None if failure or cell is None else draw(cell)
        except ConfigError:
            raise
        except OctavoError as error:
            failure = str(error)
        caption = _caption(index, row, cell) if captions else ""
        cards.append(_views.card(caption, failure, body, width))
    _show(cards)


def _show(views: Sequence[View]) -> None:
    view = _views.joined(views)
    ipython = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        ipython.display.display(view)
    else:
        print(view.plain)

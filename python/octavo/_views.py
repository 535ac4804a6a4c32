"""Records as HTML for a notebook, and as plain text for anywhere else."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from . import _core
from .records import Image

_TEXT_STYLE = "white-space:pre-wrap;font-family:monospace;overflow-wrap:anywhere"


@dataclass(frozen=True)
class View:
    """Build one only with the functions here, which escape whatever came from a document."""

    html: str
    plain: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.plain


def joined(views: Sequence[View]) -> View:
    return View("".join(v.html for v in views), "\n".join(v.plain for v in views if v.plain))


def card(caption: str, exception: str, body: View | None, width: int | str | None) -> View:
    """One row's result, under its caption and any failure."""
    parts = [View(f"<div style='opacity:.7'>{escape(caption)}</div>", caption)] if caption else []
    if exception:
        style = f"{_TEXT_STYLE};background:#fde7e7;color:#a00;padding:.5em"
        parts.append(View(f"<div style='{style}'>{escape(exception)}</div>", exception))
    inner = joined([*parts, body] if body else parts)
    size = f"{width}px" if isinstance(width, int) else escape(width or "100%")
    return View(f"<div style='margin:0 0 1em;max-width:{size}'>{inner.html}</div>", inner.plain)


def picture(image: Image) -> View:
    data = image.data
    if not data.startswith((b"\x89PNG", b"\xff\xd8")):  # Browsers show no TIFF.
        data = image._as("png").data
    media = "png" if data.startswith(b"\x89PNG") else "jpeg"
    source = f"data:image/{media};base64,{base64.b64encode(data).decode()}"
    return View(f"<img src='{source}' style='max-width:100%;border:1px solid #8884'>", "")


def text(content: str) -> View:
    return View(f"<div style='{_TEXT_STYLE}'>{escape(content)}</div>", content)


def highlighted(content: str, entities: Sequence[Any]) -> View:
    """The whole text with its entities marked. Of two that overlap, the higher score shows."""
    taken = bytearray(len(content))
    shown = []
    for entity in sorted(entities, key=lambda entity: -entity.score):
        start, end = entity.start, entity.end
        if 0 <= start < end <= len(content) and not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            shown.append(entity)
    html, plain, at = [], [], 0
    for entity in sorted(shown, key=lambda entity: entity.start):
        before, word = content[at : entity.start], content[entity.start : entity.end]
        group = entity.entity_group
        tint = f"color-mix(in srgb,{_core.group_colour(group)} 35%,white)"
        html.append(
            f"{escape(before)}<mark title='{entity.score:.2f}' style='color:#000;padding:0 .2em;"
            f"border-radius:.2em;background:{tint}'>{escape(word)}"
            f"<b style='font-size:.7em'> {escape(group)}</b></mark>"
        )
        plain.append(f"{before}[{word}]({group})")
        at = entity.end
    marked = "".join(html) + escape(content[at:])
    return View(f"<div style='{_TEXT_STYLE}'>{marked}</div>", "".join(plain) + content[at:])


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> View:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    html = "<table>" + line("th", header) + "".join(line("td", row) for row in rows) + "</table>"
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = ("  ".join(map(str.ljust, cells, widths)).rstrip() for cells in (header, *rows))
    return View(html, "\n".join(lines))

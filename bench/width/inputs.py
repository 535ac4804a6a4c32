"""Seeded inputs, each in a small size and in one ten times as large."""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from pathlib import Path

import pypdfium2
from PIL.Image import Image
from reportlab.pdfgen.canvas import Canvas

from bench.harness import ROOT
from bench.pages import exact_token

GROWTH = 10
SCAN_DPI = 150
#: The tiny models know the first two.
PERSONAL = ("Ann Lee", "Zürich", "14 March 1987", "+1 212 555 0142", "12 Mill Road, Leeds LS1 4AP")


def words() -> Iterator[str]:
    """Prose, in which about one word in fifteen is an entity's."""
    chance = random.Random(0)
    prose = (ROOT / "LICENSE").read_text().split()
    while True:
        start = chance.randrange(len(prose))
        yield from prose[start : start + 30]
        yield from chance.choice([exact_token(chance), chance.choice(PERSONAL)]).split()


def pdf(pages: int, lines: int, across: int = 10, fields: int = 0, scale: float = 1) -> bytes:
    """`across` words a line, and then `fields` filled form fields."""
    file, source = BytesIO(), (word.encode("cp1252", "ignore").decode("cp1252") for word in words())
    size = (scale * 60 * across, scale * (14 * (lines + fields // 3) + 60))
    canvas = Canvas(file, size, invariant=True)
    for page in range(pages):
        canvas.scale(scale, scale)
        canvas.setFont("Helvetica", 10)
        for line in range(lines):
            y = 14 * (lines + fields // 3 - line) + 20
            canvas.drawString(20, y, " ".join(islice(source, across)))
        for n in range(fields):
            place = {"x": 20 + 190 * (n % 3), "y": 20 + 14 * (n // 3), "width": 180, "height": 13}
            canvas.acroForm.textfield(f"{n}"[: n % 2 * 9], fontSize=8, name=f"{page}-{n}", **place)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def slips(count: int) -> list[Image]:
    pages = pypdfium2.PdfDocument(pdf(count, lines=4))
    return [page.render(SCAN_DPI / 72, grayscale=True).to_pil() for page in pages]


def write_pdf(folder: Path, content: bytes, copies: int = 1) -> None:
    for number in range(copies):
        (folder / f"{number:05}.pdf").write_bytes(content)


def write_scan(folder: Path, count: int) -> None:
    first, *rest = slips(count)
    first.save(folder / "scan.pdf", save_all=True, append_images=rest, resolution=SCAN_DPI)


def write_images(folder: Path, count: int) -> None:
    for number, slip in enumerate(slips(count)):
        slip.save(folder / f"{number:05}.jpg")


def write_texts(folder: Path, count: int, size: int) -> None:
    source = words()
    with (folder / "rows.jsonl").open("w") as rows:
        for _ in range(count):
            lines = (" ".join(islice(source, 12)) for _ in range(size // 50))
            print(json.dumps({"value": "\n".join(lines)[:size]}), file=rows)


@dataclass(frozen=True)
class Input:
    """`write` fills a folder with some of the `unit`: as files, or as rows.jsonl."""

    large: int
    unit: str
    write: Callable[[Path, int], None]

    def __str__(self) -> str:
        return f"{self.large:,} {self.unit}"

    def folders(self, work: Path) -> list[Path]:
        """The small one and the large one, written on first need."""
        sizes = (self.large // GROWTH, self.large)
        folders = [work / f"{size}-{self.unit.replace(' ', '-')}" for size in sizes]
        for size, folder in zip(sizes, folders, strict=True):
            if not folder.exists():
                folder.mkdir()
                self.write(folder, size)
        return folders


PAGES = Input(100, "pages", lambda folder, n: write_pdf(folder, pdf(n, lines=50)))
SLIPS = Input(10, "slips", lambda folder, n: write_pdf(folder, pdf(n, lines=4)))
FORMS = Input(30, "forms", lambda folder, n: write_pdf(folder, pdf(n, lines=20, fields=60)))
BOXES = Input(20_000, "boxes", lambda folder, n: write_pdf(folder, pdf(1, n // 50, 50, scale=0.4)))
FILES = Input(10_000, "files", lambda folder, n: write_pdf(folder, pdf(1, lines=2), copies=n))
SCANS = Input(10, "scans", write_scan)
IMAGES = Input(100, "JPEGs", write_images)
TEXT = Input(1000, "kB of text", lambda folder, n: write_texts(folder, 1, 1000 * n))
ROWS = Input(10_000, "rows", lambda folder, n: write_texts(folder, n, 100))

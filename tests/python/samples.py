"""Small documents and stages for the tests. Spark's executors import this too."""

import dataclasses
import subprocess
import sys
from pathlib import Path

import PIL.Image
from PIL import ImageDraw, ImageFont

from octavo import Document, Image, Ner, PdfDataToImage, Stage, TesseractOcr

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["Helena Marsh lives in Paris", "Daniel Okafor went to Berlin", "Nothing was found here"]


def picture(text):
    page = PIL.Image.new("L", (760, 120), 255)
    ImageDraw.Draw(page).text((30, 30), text, font=ImageFont.load_default(44), fill=0)
    return page


def write_scan(path, texts):
    first, *rest = map(picture, texts)
    first.save(path, save_all=True, append_images=rest, resolution=300)


def write_blank_pdf(path, count):
    """Page n, from 0, is 100 + n points wide."""
    import pypdfium2

    with pypdfium2.PdfDocument.new() as pdf:
        for page in range(count):
            pdf.new_page(100 + page, 20)
        pdf.save(path)


def main_stages():
    return [
        PdfDataToImage(resolution=300),
        TesseractOcr(inputCol="image", outputCol="text", keepFormatting=True),
        Ner(inputCol="text", outputCol="ner", model="dslim/bert-base-NER"),
    ]


def plain(value):
    """A row from any front end, in the types of JSON."""
    if dataclasses.is_dataclass(value):
        value = dataclasses.asdict(value)
    if hasattr(value, "asDict"):
        value = value.asDict()
    if isinstance(value, dict):
        return {name: plain(part) for name, part in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


def run_script(script, *arguments, python=sys.executable, **options):
    done = subprocess.run(
        [python, "-c", script, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


class Shout(Stage):
    marks: int = 1

    def apply(self, text: Document) -> str:
        if "bad" in text.text:
            raise KeyError(text.text)
        return text.text.upper() + "!" * self.marks


class Width(Stage):
    def apply(self, image: Image) -> int:
        return image.width

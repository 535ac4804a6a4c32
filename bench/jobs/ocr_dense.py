"""A dense 300 dpi scanned PDF. Peers run PP-OCRv6 tiny, and are handed its pages as JPEG files."""

from pathlib import Path

import pypdfium2

from bench.harness import Bench, table, timing
from bench.ocr import DEFAULT_PRESET, PADDLE_PEERS, images, octavo, peer
from bench.pages import A4, DENSE, DPI, make_page

DEFAULT = False
PAGES = 12


def bind(pages: list[Path], path: Path) -> None:
    """Without encoding the pictures again."""
    pdf = pypdfium2.PdfDocument.new()
    size = [side * 72 / DPI for side in A4]
    for jpeg in pages:
        image = pypdfium2.PdfImage.new(pdf)
        image.load_jpeg(jpeg, inline=True)
        image.set_matrix(pypdfium2.PdfMatrix().scale(*size))
        page = pdf.new_page(*size)
        page.insert_obj(image)
        page.gen_content()
    pdf.save(path)


def run(bench: Bench) -> None:
    for number in range(PAGES):
        make_page(bench.work / f"{number:02}.jpg", DENSE)
    pages = images(bench.work)
    bind(pages, bench.work / "scan.pdf")
    peers = [peer(bench, name, "tiny", pages) for name in (*PADDLE_PEERS, "tesseract")]
    rows = []
    for result in bench.race([octavo(DEFAULT_PRESET, [bench.work / "scan.pdf"]), *peers]):
        read = [
            row | {"path": str(pages[row["page"]])} if row["path"].endswith(".pdf") else row
            for row in result.rows()
        ]
        rows.append(timing(result, PAGES) | {"F1": bench.score("ocr", bench.work, read)["word_f1"]})
    table(rows)

"""Gets each page's text and boxes with a Python peer: text_layer.py PEER PDF..."""

import importlib
import sys


def pypdfium2(paths: list[str]) -> None:
    pdfium = importlib.import_module("pypdfium2")
    for path in paths:
        for page in pdfium.PdfDocument(path):
            text = page.get_textpage()
            boxes = [text.get_charbox(index) for index in range(text.count_chars())]
            print(len(text.get_text_range()), len(boxes))


def liteparse(paths: list[str]) -> None:
    parser = importlib.import_module("liteparse").LiteParse(
        ocr_enabled=False, emit_word_boxes=True, num_workers=1, quiet=True
    )
    for path in paths:
        for page in parser.parse(path).pages:
            print(len(page.text), len(page.text_items))


if __name__ == "__main__":
    {"pypdfium2": pypdfium2, "liteparse": liteparse}[sys.argv[1]](sys.argv[2:])

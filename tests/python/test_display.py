import sys
from types import SimpleNamespace

import pandas as pd
import polars as pl
import pytest

from octavo import Document, Entity, NerOutput, PdfDataToImage, PipelineModel, TesseractOcr
from octavo.display import Rows, show_json
from samples import PAGES


@pytest.fixture
def shown(monkeypatch):
    """The HTML that a notebook would get."""
    pages = []
    display = SimpleNamespace(display=lambda view: pages.append(view._repr_html_()))
    monkeypatch.setitem(
        sys.modules, "IPython", SimpleNamespace(get_ipython=object, display=display)
    )
    return pages


def row(text, *entities):
    return {"text": Document("p", text), "ner": NerOutput("p", list(entities))}


def test_text_from_documents_is_escaped(shown):
    tag = "<script>'"
    marked = row(f"{tag} {tag} {tag}", Entity(tag, 1, tag, 10, 19))
    failed = {"text": Document(tag, exception=tag), "ner": NerOutput(tag, exception=tag)}
    rows = Rows([marked, failed])
    rows.show_text(width=tag)
    rows.show_ner()
    rows.visualize_ner()
    show_json([{"data": {"json_data": f'{{"a": "{tag}"}}'}}])
    assert len(shown) == 4
    assert all("<script" not in html and "&lt;script&gt;" in html for html in shown)


def test_each_row_shows_its_whole_text_and_own_entities(capsys):
    first = row(
        "😀 Ann Lee left", Entity("PER", 0.9, "Ann Lee", 2, 9), Entity("X", 0.5, "Lee", 6, 9)
    )
    pd.DataFrame([first, row("nobody")]).visualize_ner()
    assert capsys.readouterr().out == "#0, p\n😀 [Ann Lee](PER) left\n#1, p\nnobody\n"


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_pages_show_with_their_boxes(make, files, shown):
    make(files).show_pdf(limit=3)
    assert shown[0].count("<img") == 2 and "PdfToImage: " in shown[0]
    pages = PipelineModel([PdfDataToImage(), TesseractOcr(keepInputData=True)]).transform(
        make(files[:1])
    )
    pages.show_image(limit=1)
    pages.show_image(limit=1, boxes=["text"])
    assert "a.pdf, page 1, 760 x 120 px, 300 dpi" in shown[1]
    assert "<img" in shown[2] and shown[2] != shown[1]


def test_show_text_reads_images(files, capsys):
    PdfDataToImage().transform(files[2]).show_text()
    assert capsys.readouterr().out.split()[-4:] == PAGES[2].split()

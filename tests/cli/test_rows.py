"""`--rows`, and the forms of `-o`."""

import json
import os

import pytest
from PIL import Image


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize("rows", ["rows.jsonl", "-"])
@pytest.mark.parametrize("output", ["a.pdf", "."])
def test_the_file_that_a_row_names_is_never_written_over(octavo, rows, output):
    before = octavo.scan("a.pdf", "Kept").read_bytes()
    text = lines({"path": "a.pdf"})
    (octavo.folder / "rows.jsonl").write_text(text)
    pipeline = octavo.pipeline("PdfToImage", "SingleImageToPdf", "PdfAssembler")
    status = 1 if output == "." else 2
    done = octavo("run", pipeline, "--rows", rows, "-o", output, input=text, status=status)
    assert "is an input" in done.stderr
    assert (octavo.folder / "a.pdf").read_bytes() == before


def test_the_file_behind_stdin_is_never_written_over(octavo):
    with octavo.scan("a.pdf", "Kept").open("rb") as file:
        assert (
            "is an input" in octavo("searchable", "-", "-o", "a.pdf", stdin=file, status=2).stderr
        )


def test_pages_choose_among_rows_and_text_names_their_files(octavo):
    rows = [
        {"path": path, "page": page, "value": f"{path}{page}"} for path in "ab" for page in (0, 1)
    ]
    pipeline = octavo.pipeline("TextToDocument")
    done = octavo("run", pipeline, "--rows", "-", "--pages", "2", input=lines(*rows))
    assert done.stdout == "==> a <==\na1\n\f\n==> b <==\nb1\n"


def test_a_supplied_column_that_is_failed_or_misshapen_is_never_a_clean_result(octavo):
    texts = [{"text": "a@b.com"}, {"exception": "Ocr: Broke."}, {"txt": "a@b.com", "bboxes": []}]
    given = lines(*({"text": text} for text in texts))
    rows = octavo.rows("run", octavo.pipeline("RegexNer"), "--rows", "-", input=given, status=1)
    assert rows[0]["ner"]["entities"][0]["word"] == "a@b.com"
    assert rows[1]["ner"]["exception"] == "Ocr: Broke."
    assert "no field `text`" in rows[2]["ner"]["exception"]


def test_a_var_switches_a_stage(octavo):
    pipeline = octavo.pipeline({"type": "RegexNer", "when": {"var": "find", "truthy": True}})
    for value, found in {"true": True, "false": False}.items():
        arguments = ("run", pipeline, "--rows", "-", "--var", f"find={value}")
        (row,) = octavo.rows(*arguments, input=lines({"text": "a@b.com"}))
        assert ("ner" in row) == found


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_stdout_by_name_is_stdout(octavo, name):
    arguments = ("run", octavo.pipeline("TextToDocument"), "--rows", "-", "-o", name)
    log = octavo.folder / "log"
    log.write_text("Earlier\n")
    with log.open("a") as file:
        octavo(*arguments, input=lines({"value": "Later"}), capture_output=False, stdout=file)
    assert log.read_text() == "Earlier\nLater\n"
    assert sorted(os.listdir(octavo.folder)) == ["log", "pipeline.json"]


def test_an_extension_means_the_same_in_capitals(octavo):
    octavo.scan("a.png", "Page")
    pipeline = octavo.pipeline("PdfToImage")
    octavo("run", pipeline, "a.png", "-o", "OUT.JPEG")
    assert Image.open(octavo.folder / "OUT.JPEG").format == "JPEG"


def test_saved_boxes_are_not_painted_on_a_page_of_another_size(octavo):
    octavo.scan("a.pdf", "Secret")
    render = {"type": "PdfToImage", "options": {"resolution": 200}}
    octavo("run", octavo.pipeline(render, "TesseractOcr"), "a.pdf", "-o", "rows.jsonl")
    paint = {"type": "ImageDrawBoxes", "options": {"inputCols": ["image", "text"], "filled": True}}
    octavo("run", octavo.pipeline(render, paint), "--rows", "rows.jsonl")
    done = octavo("run", octavo.pipeline("PdfToImage", paint), "--rows", "rows.jsonl", status=1)
    assert "600 pixels wide, and this one is 900" in done.stderr
    octavo("run", octavo.pipeline("PdfToImage", "TesseractOcr", paint), "--rows", "rows.jsonl")


@pytest.mark.parametrize(("more", "pages"), [([], [0, 1, 2]), (["--pages", "2-"], [1, 2])])
def test_retrying_a_file_that_did_not_open_reads_every_page(octavo, more, pages):
    pipeline = octavo.pipeline("PdfToDocument", "PdfToImage")
    (failed,) = octavo.rows("run", pipeline, "late.pdf", status=1)
    assert failed["page"] == 0
    assert failed["document"]["exception"].endswith("No page was read.")
    octavo.scan("late.pdf", "One", "Two", "Three")
    rows = octavo.rows("run", pipeline, "--rows", "-", *more, input=lines(failed))
    assert [row["page"] for row in rows] == pages
    assert all(row.keys() == failed.keys() for row in rows)


def test_a_reader_that_cannot_open_a_file_does_not_cost_the_next_its_pages(octavo):
    octavo.scan("fax.tif", "One", "Two")
    rows = octavo.rows("run", octavo.pipeline("PdfToDocument", "PdfToImage"), "fax.tif", status=1)
    assert [(row["page"], row["image"]["exception"]) for row in rows] == [(0, ""), (1, "")]

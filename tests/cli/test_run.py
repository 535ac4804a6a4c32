import json
import os
import pty
import random
import signal
import subprocess

import pytest
from PIL import Image, ImageDraw, ImageFont

from bench.pages import STYLES, make_page


def texts(rows):
    return [(row["path"], row["page"], row["text"]["text"].strip()) for row in rows]


def test_the_main_job_runs_from_a_json_file(octavo):
    pipeline = octavo.letter.with_name("tesseract-entities.json")
    (row,) = octavo.rows("run", pipeline, octavo.letter)
    assert {"PER", "ORG", "LOC"} <= {entity["entity_group"] for entity in row["ner"]["entities"]}
    assert "data" not in row["image"]
    for entity in row["ner"]["entities"]:
        assert row["text"]["text"][entity["start"] : entity["end"]] == entity["word"]
        boxed = [box["text"] for box in entity["boxes"]]
        assert all(word in text for word, text in zip(entity["word"].split(), boxed, strict=True))


def test_text_sets_pages_and_files_apart(octavo):
    octavo.scan("a.pdf", "First page", "Second page")
    octavo.scan("b é.png", "Third page")
    assert octavo("ocr", "a.pdf").stdout == "First page\n\fSecond page\n"
    assert octavo("ocr", "a.pdf", "b é.png", "--pages", "1").stdout == (
        "==> a.pdf <==\nFirst page\n\f\n==> b é.png <==\nThird page\n"
    )


def test_a_bad_file_is_one_row_and_loses_no_other(octavo):
    whole = octavo.scan("good.pdf", "First page", "Second page").read_bytes()
    locking = [
        "qpdf",
        "--warning-exit-0",
        "--encrypt",
        "secret",
        "owner",
        "256",
        "--",
        "good.pdf",
        "locked.pdf",
    ]
    subprocess.run(locking, cwd=octavo.folder, check=True)
    (octavo.folder / "empty.pdf").write_bytes(b"")
    (octavo.folder / "corrupt.pdf").write_bytes(b"%PDF-1.7\n" + bytes(range(256)) * 9 + b"%%EOF")
    (octavo.folder / "cut.pdf").write_bytes(whole[: len(whole) // 2])
    causes = {
        "empty.pdf": "empty",
        "corrupt.pdf": "damaged",
        "cut.pdf": "truncated",
        "locked.pdf": "password",
        "missing.pdf": "No such file",
    }
    rows = octavo.rows("ocr", *causes, "good.pdf", status=1)
    for row, (path, cause) in zip(rows, causes.items(), strict=False):
        assert (row["path"], row["page"]) == (path, 0)
        assert cause in row["text"]["exception"]
    assert texts(rows[5:]) == [("good.pdf", 0, "First page"), ("good.pdf", 1, "Second page")]
    assert "Second page" in octavo("ocr", "locked.pdf", "--password", "secret").stdout


def test_a_folder_gives_its_documents_by_content_and_its_broken_ones_by_name(octavo):
    octavo.scan("in/sub/b.png", "Deep down").rename(octavo.folder / "in/sub/b")
    octavo.scan("in/a.png", "First page")
    octavo.scan("in/.hidden.png", "Hidden")
    (octavo.folder / "in/notes.txt").write_text("Notes")
    (octavo.folder / "in/z.PDF").write_text("Broken")
    (octavo.folder / "in/sub/loop").symlink_to("..")
    assert texts(octavo.rows("ocr", "in", status=1)) == [
        ("in/a.png", 0, "First page"),
        ("in/sub/b", 0, "Deep down"),
        ("in/z.PDF", 0, ""),
    ]


def test_a_narrow_space_in_a_very_short_line(octavo):
    octavo.scan("a.png", "On top")
    assert octavo("ocr", "a.png").stdout == "On top\n"


@pytest.mark.parametrize("height", [20, 40, 60, 90, 140])
def test_a_lone_line_of_any_size_is_read_once_and_boxed_closely(octavo, height):
    texts = ["One", "Hello", "First page", "Through a pipe"]
    font = ImageFont.truetype("DejaVuSans.ttf", height)
    for index, text in enumerate(texts):
        page = Image.new("L", (max(600, 9 * height), 100 + 2 * height), 255)
        ImageDraw.Draw(page).text((30, 50), text, font=font)
        page.save(octavo.folder / f"{index}.png")
    rows = octavo.rows("ocr", ".", "--set", "PaddleTextRecognizer.boxLevel=region")
    assert [row["text"]["text"] for row in rows] == texts
    for row, text in zip(rows, texts, strict=True):
        last = row["text"]["bboxes"][-1]
        assert last["x"] + last["width"] < 30 + font.getlength(text) + height


def test_stdin_is_an_input(octavo):
    with octavo.scan("a.pdf", "Through a pipe").open("rb") as file:
        assert octavo("ocr", "-", stdin=file).stdout == "Through a pipe\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ocr"], "Give either INPUT"),
        (["orc", "a.png"], 'There is no command "orc"'),
        (["run", "entites", "a.png"], 'Did you mean "entities"?'),
        (["ocr", "a.png", "--set", "PdfToImage.resolutoin=9"], 'Did you mean "resolution"?'),
        (["ocr", "a.png", "--set", "PdfDataToImage.resolution=0"], "must be at least 1"),
        (["ocr", "a.png", "--set", "PdfToImage.outputCol=img"], "nothing writes"),
        (["ocr", "a.png", "--set", "resolution"], "STAGE.PARAM=VALUE"),
        (["ocr", "a.png", "--threads", "-1"], "threads"),
        (["ocr", "a.png", "--format", "xml"], "xml"),
        (["ocr", "a.png", "-o", "a.png"], "is an input"),
        (["ocr", "a.png", "-o", "out.pdf"], "makes no PdfDocument"),
        (["ocr", "a.png", "-o", "OUT.PDF"], "makes no PdfDocument"),
        (["ocr", "a.png", "-o", "out.tiff"], ".png, .jpg or .webp"),
        (["ocr", "a.png", "--var", "fast=true"], 'tests the var "fast"'),
        (["ocr", "a.png", "-o", "no/such/out.txt"], "No such file"),
        (["stages", "TeseractOcr"], 'Did you mean "TesseractOcr"?'),
    ],
)
def test_a_mistake_runs_nothing(octavo, arguments, message):
    octavo.scan("a.png", "Unread")
    done = octavo(*arguments, status=2)
    assert message in done.stderr
    assert not done.stdout
    assert os.listdir(octavo.folder) == ["a.png"]


def test_files_saved_on_windows_and_a_bad_line_that_costs_no_other(octavo):
    (octavo.folder / "p.json").write_bytes(b'\xef\xbb\xbf[\r\n{"type": "TextToDocument"}\r\n]\r\n')
    lines = '\ufeff{"value": "Zoë", "id": 7}\r\n\r\n{"value": \r\n{"value": "Two"}'
    (octavo.folder / "rows.jsonl").write_bytes(lines.encode())
    done = octavo("run", "p.json", "--rows", "rows.jsonl", "--format", "jsonl", status=1)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row.get("id"), row["text"]["text"]) for row in rows] == [(7, "Zoë"), (None, "Two")]
    assert "rows.jsonl, line 3" in done.stderr


def test_saved_rows_come_back_whole(octavo):
    octavo("ocr", octavo.letter, "-o", "rows.jsonl")
    again = octavo("run", octavo.pipeline(), "--rows", "rows.jsonl", "--format", "jsonl")
    assert again.stdout == (octavo.folder / "rows.jsonl").read_text()


def test_text_cannot_drive_the_terminal(octavo):
    row = json.dumps({"value": "a\x1b[2Jb\r\nc"})
    done = octavo("run", octavo.pipeline("TextToDocument"), "--rows", "-", input=row)
    assert done.stdout == "a\ufffd[2Jb\nc\n"


def test_a_full_disk_and_a_closed_pipe_are_reported(octavo):
    octavo.scan("a.png", "Lost")
    assert "No space left" in octavo("ocr", "a.png", "-o", "/dev/full", status=1).stderr
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"capture_output": False, "stdout": writer, "stderr": subprocess.PIPE}
    assert "Broken pipe" in octavo("ocr", "a.png", status=1, **streams).stderr
    os.close(writer)


def test_a_terminal_shows_progress_and_an_interrupt_leaves_no_file(octavo):
    screen, terminal = pty.openpty()
    job = octavo.start("ocr", *[octavo.letter] * 2000, "-o", "out.txt", stderr=terminal)
    os.close(terminal)
    assert b"pages" in os.read(screen, 1000)
    job.send_signal(signal.SIGINT)
    assert job.wait(timeout=60) == 130
    assert not os.listdir(octavo.folder)


def test_a_missing_model_names_the_folder_and_tesseract(octavo):
    empty = {"OCTAVO_MODELS": "models", "HF_HUB_CACHE": "hub", "HF_HUB_OFFLINE": "1"}
    done = octavo("ocr", octavo.letter, status=1, env={**os.environ, **empty})
    assert "models/PaddlePaddle/" in done.stderr
    assert "Tesseract" in done.stderr


def test_listings(octavo):
    specs = json.loads(octavo("stages", "--json").stdout)
    listing = octavo("stages").stdout
    assert all(spec["name"] in listing for spec in specs)
    assert "resolution: number" in octavo("stages", "PdfDataToImage").stdout
    assert "PaddlePaddle/PP-OCRv6_tiny_rec_onnx" in octavo("models").stdout
    assert "--threads" in octavo("ocr", "--help").stdout


@pytest.mark.parametrize("coding", [{"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_in_several_parts_is_read_whole_or_not_at_all(octavo, coding):
    file = octavo.folder / "a.jpg"
    Image.frombytes("L", (320, 200), random.Random(1).randbytes(64_000)).save(file, **coding)
    pipeline = octavo.pipeline("DataToImage")
    octavo("run", pipeline, file)
    whole = file.read_bytes()
    file.write_bytes(whole[:20_000] + bytes(512) + whole[20_512:])
    assert "damaged" in octavo("run", pipeline, file, status=1).stderr


def test_a_list_of_terms_from_a_file_is_not_one_phrase(octavo):
    octavo.scan("a.png", "Heron meets Acme today")
    terms = "\ufeffAcme\r\n\r\nHeron\r"
    (row,) = octavo.rows("redact", "a.png", "-o", "b.pdf", "--labels", "TERM", "--terms", terms)
    assert [one["label"] for one in row["report"]["redactions"]] == ["TERM", "TERM"]


def test_hard_print_loses_no_word_and_splits_none(octavo):
    for name in ("footnotes", "typewriter", "six-point"):
        make_page(octavo.folder / f"{name}.jpg", STYLES[name])
        wanted = (octavo.folder / f"{name}.txt").read_text().split()
        assert len(octavo("ocr", f"{name}.jpg").stdout.split()) == len(wanted), name


def test_a_line_of_kana_alone_is_read_though_the_first_model_lacks_them(octavo):
    page = Image.new("L", (900, 700), 255)
    font = ImageFont.truetype("DroidSansFallbackFull.ttf", 32)
    lines = ["ありがとうございます", "これはテストです", "東京へ行きます", "はい", "すし"]
    for index, text in enumerate(lines):
        ImageDraw.Draw(page).text((30, 30 + 80 * index), text, font=font)
    page.save(octavo.folder / "a.png")
    assert octavo("ocr", "a.png").stdout.split() == lines

"""What each stage sends, and what it makes of the answer."""

import base64
import datetime
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Literal

import PIL.Image
import polars as pl
import pyarrow as pa
import pydantic
import pytest

from chat_server import completion
from octavo import (
    Box,
    ConfigError,
    DataToImage,
    Document,
    LLMExtractor,
    LLMNer,
    LLMOcr,
    LLMVisualExtractor,
    PipelineModel,
)

ROOT = Path(__file__).parents[2]


def photo():
    """Stored on its side, 40 by 20, with a note in its metadata."""
    exif = PIL.Image.Exif()
    exif.update({274: 6, 270: "Taken at home"})
    file = io.BytesIO()
    PIL.Image.new("RGB", (40, 20), "red").save(file, "JPEG", exif=exif)
    return file.getvalue()


def test_ocr_sends_upright_pixels_under_their_true_type(server):
    server.answers = ["```\n  Dear Ann,\nhello\n```", "[blank page]", ""]
    ocr = LLMOcr(apiBase=server.url, lang=["fr"], scaleFactor=0.5, maxConcurrency=1)
    rows = PipelineModel([DataToImage(), ocr]).transform([photo()] * 3, threads=1)
    assert [(row["text"].text, row["text"].exception) for row in rows] == [
        ("  Dear Ann,\nhello", ""),
        ("", ""),
        ("", "LLMOcr: The model's reply is empty."),
    ]
    request = server.requests[0].body
    words, picture = request["messages"][1]["content"]
    label, _, encoded = picture["image_url"]["url"].partition(",")
    sent = base64.b64decode(encoded, validate=True)
    image = PIL.Image.open(io.BytesIO(sent))
    assert (label, image.format, image.size) == ("data:image/png;base64", "PNG", (10, 20))
    assert b"home" not in sent and '["fr"]' in words["text"]
    assert request.keys() == {"model", "messages"}


def test_ocr_leaves_a_text_layer_alone(server):
    layer = Document(text="Known", bboxes=[Box("Known", 1, 0, 0, 5, 5)])
    pipeline = PipelineModel([DataToImage(), LLMOcr(apiBase=server.url, bypassCol="layer")])
    [row] = pipeline.transform({"content": photo(), "layer": layer})
    assert row["text"].text == "Known" and not server.requests


@pytest.mark.parametrize(
    "make",
    [
        lambda: LLMOcr(scoreThreshold=0.9),
        lambda: LLMNer(device=0),
        lambda: LLMNer(scoreThreshold=0.5),
    ],
)
def test_options_that_could_have_no_effect_are_refused(make):
    with pytest.raises(ConfigError, match="leave out"):
        make()


def named(**groups):
    pairs = [(group, word) for group, words in groups.items() for word in words]
    return {"entities": [{"entity_group": group, "word": word} for group, word in pairs]}


def entities(server, text, **options):
    [row] = LLMNer(apiBase=server.url, **options).transform({"text": text}, threads=1)
    assert row["ner"].exception == ""
    text = getattr(text, "text", text)
    assert all(text[found.start : found.end] == found.word for found in row["ner"].entities)
    return row["ner"].entities


def test_entities_have_true_offsets_and_boxes_and_none_is_made_up(server):
    text = "😀 ANN\nLÉE met Will, who will call Ann Lee on +44 20 7946 at Annual 김철수는"
    boxes = [Box(word, 1, 50 * n, 0, 40, 10) for n, word in enumerate(text.split())]
    people = ["Ann Lee", "Ann", "Will", "Nobody Here", "", "김철수"]
    server.answers = [named(PERSON=people, PHONE=["+44 20 7946"])]
    found = entities(server, Document(text=text, bboxes=boxes))
    assert [(e.entity_group, e.word, [box.x // 50 for box in e.boxes]) for e in found] == [
        ("PERSON", "ANN\nLÉE", [1, 2]),
        ("PERSON", "Will", [4]),
        ("PERSON", "Ann Lee", [8, 9]),
        ("PHONE", "+44 20 7946", [11, 12, 13]),
        ("PERSON", "김철수", [16]),
    ]
    assert server.requests[0].body["response_format"]["json_schema"]["strict"]


def test_an_unwanted_group_hides_no_other_and_a_blank_page_is_not_sent(server):
    server.answers = [named(ORGANIZATION=["Bank of Oslo"], LOCATION=["Oslo"])]
    assert [e.word for e in entities(server, "Bank of Oslo", whiteList=["LOCATION"])] == ["Oslo"]
    assert entities(server, " \n") == [] and len(server.requests) == 1


@pytest.mark.parametrize("room", [10_000, 700])
def test_a_long_text_loses_no_entity_at_a_cut(server, room):
    def answer(request):
        if len(request.document) > room:
            return completion("{", "length")
        return named(PERSON=re.findall(r"Ann\d+ van Lee", request.document))

    server.answers = [answer]
    people = [f"Ann{n} van Lee" for n in range(500)]
    assert [e.word for e in entities(server, " and ".join(people), chunkLength=2000)] == people
    assert max(len(request.document) for request in server.requests) <= 2000


class Line(pydantic.BaseModel):
    item: str
    count: int = pydantic.Field(gt=0)


class Receipt(pydantic.BaseModel):
    day: datetime.date
    paid: bool
    method: Literal["cash", "card"]
    total: float | None
    lines: list[Line]
    code: int | str

    @pydantic.field_validator("total")
    @classmethod
    def plausible(cls, total):
        assert total != 13, "unlucky"
        return total


RECEIPT = {
    "day": "2026-03-12",
    "paid": True,
    "method": "card",
    "total": 4,
    "lines": [{"item": "Tea", "count": 2.0}],
    "code": "x",
}


def test_a_pydantic_class_checks_what_its_schema_cannot(server):
    server.answers = [RECEIPT, RECEIPT | {"total": 13}]
    stage = LLMExtractor(
        schema=Receipt, apiBase=server.url, schemaByPrompt=False, maxTokens=99, maxConcurrency=1
    )
    good, bad, blank = (
        row["data"] for row in stage.transform([{"text": t} for t in ("a", "b", " ")], threads=1)
    )
    assert Receipt.model_validate_json(good.data).lines == [Line(item="Tea", count=2)]
    assert "does not fit Receipt: /total: Assertion failed, unlucky" in bad.exception
    assert bad.data == "" and "The text is empty" in blank.exception
    request = server.requests[0].body
    assert request["response_format"]["json_schema"]["schema"] == Receipt.model_json_schema()
    assert (request["max_tokens"], request["temperature"]) == (99, 1)


def test_visual_data_is_typed_by_the_schema(server):
    server.answers = [RECEIPT]
    pipeline = PipelineModel(
        [DataToImage(), LLMVisualExtractor(schema=Receipt, apiBase=server.url)]
    )
    [row] = pipeline.transform(photo())
    assert row["data"].data == json.loads(row["data"].json_data) == RECEIPT
    assert '"$defs"' in server.requests[0].body["messages"][1]["content"][0]["text"]

    files = {"content": [photo(), b"no image"]}
    expected = [RECEIPT | {"code": '"x"'}, None]  # Of either type, so it is JSON text.
    column = pipeline.transform(pa.table(files))["data"].combine_chunks().field("data")
    column.validate(full=True)
    assert column.to_pylist() == expected
    assert column.type["total"].type == pa.float64()
    assert column.type["lines"].type.value_type["count"].type == pa.int64()
    assert pipeline.transform(pl.DataFrame(files))["data"].struct["data"].to_list() == expected


def test_the_invoice_example(server, monkeypatch):
    def run(total):
        def answer(request):
            lines = re.findall(r"^(\D+?) +(\d+) +([\d.]+) +[\d.]+$", request.document, re.M)
            lines = [{"item": i, "quantity": int(q), "unit_price": float(p)} for i, q, p in lines]
            head = {"number": "20417", "date": "2026-03-12", "seller": "Thornbury"}
            return head | {"lines": lines, "total": total}

        server.answers = [answer]
        command = [sys.executable, "invoice_to_json.py", "invoice.pdf", "--model", "any"]
        return subprocess.run(command, cwd=ROOT / "examples", capture_output=True, text=True)

    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    right, wrong = run(197.5), run(179.5)
    assert right.returncode == 0, right.stderr
    assert json.loads(right.stdout)["lines"][1] == {
        "item": "Glass lens",
        "quantity": 4,
        "unit_price": 12.5,
    }
    assert (wrong.returncode, wrong.stdout) == (1, "") and "do not add up" in wrong.stderr


def test_the_manuals_example(server, monkeypatch, capsys):
    server.answers = [{"number": "20417", "total": 197.5}]
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.chdir(ROOT)
    manual = (ROOT / "docs/llm.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.S)
    exec(example, {"__name__": "__main__"})
    assert json.loads(capsys.readouterr().out) == {"number": "20417", "total": 197.5}

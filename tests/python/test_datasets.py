"""Every kind of dataset gives the same rows, and comes back as the same kind."""

import datetime
import json
import os
import subprocess
from collections.abc import Iterator

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from octavo import (
    ConfigError,
    Document,
    PandasPipeline,
    PdfAssembler,
    PdfDataToImage,
    PipelineModel,
    SingleImageToPdf,
    Stage,
    TesseractOcr,
    TextToDocument,
)
from samples import PAGES, ROOT, Shout, Width, main_stages, plain

TABLES = {
    "dicts": (list, list),
    "pandas": (pd.DataFrame, lambda frame: frame.to_dict("records")),
    "polars": (pl.DataFrame, pl.DataFrame.to_dicts),
    "arrow": (pa.Table.from_pylist, pa.Table.to_pylist),
    "batch": (pa.RecordBatch.from_pylist, pa.RecordBatch.to_pylist),
}
tables = pytest.mark.parametrize(("make", "read"), TABLES.values(), ids=TABLES)


@pytest.fixture(scope="module")
def from_shell(folder, tmp_path_factory):
    file = tmp_path_factory.mktemp("pipeline") / "pipeline.json"
    file.write_text(PipelineModel(main_stages()).to_json())
    command = [ROOT / "build/bin/octavo", "run", file, folder, "--format", "jsonl"]
    done = subprocess.run(command, capture_output=True)
    assert done.returncode == 1, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_paths_give_the_shells_rows(folder, from_shell):
    rows = PipelineModel(main_stages()).transform(folder)
    assert plain(rows) == from_shell
    assert [row["text"].text.split() for row in rows] == [
        text.split() for text in (*PAGES[:2], "", PAGES[2])
    ]
    assert rows[2]["ner"].exception.startswith("PdfToImage: ")
    assert [(e.entity_group, len(e.boxes)) for e in rows[0]["ner"].entities] == [
        ("PER", 2),
        ("LOC", 1),
    ]


@tables
def test_tables_give_the_shells_rows(make, read, files, from_shell):
    given = make(files)
    result = PipelineModel(main_stages()).transform(given)
    assert isinstance(result, type(given))
    rows = plain(read(result))
    # The messages for a corrupt file may name it, or not.
    assert rows[:2] + rows[3:] == from_shell[:2] + from_shell[3:]
    assert rows[2]["ner"]["exception"].startswith("PdfToImage: ")


@tables
def test_other_columns_pass_and_dotted_paths_work(make, read, files):
    day = datetime.date(2026, 3, 12)
    given = [{"file": file | {"day": day}, "a.b": n, "day": day} for n, file in enumerate(files)]
    reader = PdfDataToImage(inputCol="file.content", pathCol="file.path", resolution=150)
    rows = plain(read(reader.transform(make(given))))
    assert [(row["a.b"], row["page"]) for row in rows] == [(0, 0), (0, 1), (1, 0), (2, 0)]
    assert rows[3]["file"] == given[2]["file"] and rows[3]["day"] == day
    assert rows[3]["image"]["path"] == files[2]["path"]
    assert rows[3]["image"]["data"].startswith(b"\x89PNG")


@tables
def test_one_result_feeds_the_next(make, read, files):
    pages = PdfDataToImage(resolution=300).transform(make(files))
    rows = plain(read(TesseractOcr().transform(pages)))
    assert [row["text"]["text"] for row in rows] == [*PAGES[:2], "", PAGES[2]]
    assert rows[2]["text"]["exception"].startswith("PdfToImage: ")


@tables
def test_a_whole_file_stage_gives_a_row_a_file(make, read, files):
    stages = [PdfDataToImage(resolution=72), SingleImageToPdf(), PdfAssembler()]
    rows = plain(read(PipelineModel(stages).transform(make(files))))
    assert [row["path"] for row in rows] == [file["path"] for file in files]
    assert [row["assembled_pdf"]["data"][:4] for row in rows] == [b"%PDF", b"", b"%PDF"]


@tables
def test_wiring_is_checked_first(make, read):
    with pytest.raises(ConfigError, match='Did you mean "contents"'):
        PdfDataToImage().transform(make([{"contents": b""}]))


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.Table.from_pylist])
def test_an_empty_table_still_gains_its_columns(make, files):
    result = PipelineModel([PdfDataToImage(), TesseractOcr()]).transform(make(files)[:0])
    assert result.shape == (0, 3)


@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int8(), pa.utf8())]
)
def test_arrow_layouts(kind):
    texts = pa.array(["skipped", "é", None, "bad", "longer than twelve bytes"]).cast(kind)
    result = Shout().transform(pa.table({"text": pa.chunked_array([texts[1:3], texts[3:]])}))
    result.validate(full=True)
    assert result["shout"].to_pylist() == ["É!", None, None, "LONGER THAN TWELVE BYTES!"]
    failures = result["shout_exception"].to_pylist()
    assert failures[0] is None and "nothing in" in failures[1] and "KeyError" in failures[2]


def test_an_arrow_stream_is_read_lazily():
    taken = []

    def batches():
        for number in range(100):
            taken.append(number)
            yield pa.record_batch({"text": ["a"] * 100})

    reader = pa.RecordBatchReader.from_batches(pa.schema({"text": pa.string()}), batches())
    assert Shout().transform(reader, threads=1).read_next_batch()["shout"][0].as_py() == "A!"
    assert len(taken) < 5


def test_pandas_keeps_its_types_and_labels(files):
    frame = pd.DataFrame(files, index=["x", "y", "z"]).assign(kind=pd.Categorical(list("aab")))
    frame.loc["z", "content"] = None
    result = PipelineModel([PdfDataToImage(resolution=300), Width()]).transform(frame)
    assert list(result.index) == ["x", "x", "y", "z"]
    assert result["kind"].dtype == frame["kind"].dtype and result["page"].dtype == "int64"
    assert 'nothing in the column "content"' in result["width"].iloc[3]["exception"]


def test_pandas_pipeline(folder):
    pipeline = PandasPipeline([PdfDataToImage(keepInputData=True), TesseractOcr()])
    result = pipeline.fromFile(folder / "a.pdf")
    assert [text.text for text in result["text"]] == PAGES[:2]
    assert result["content"][1] == (folder / "a.pdf").read_bytes()
    times = json.loads(result["execution_time"][0])
    assert times["stages"].keys() == {"PdfToImage", "TesseractOcr"} and times["total"] > 0


def test_a_missing_file_is_a_row_and_any_name_works(folder, tmp_path):
    odd = tmp_path / os.fsdecode(b"\xff.pdf")
    odd.symlink_to(folder / "a.pdf")
    missing, found = PdfDataToImage(pageLimit=1).transform(["absent.pdf", odd])
    assert "No such file" in missing["image"].exception
    assert (found["image"].path, found["image"].exception) == (str(odd), "")
    with pytest.raises(TypeError, match="not int"):
        PdfDataToImage().transform(7)


class Words(Stage):
    def apply(self, text: Document) -> Iterator[str]:
        yield from text.text.split()


@pytest.mark.parametrize("kind", TABLES)
def test_rows_made_of_one_keep_their_own_columns(kind):
    make, read = TABLES[kind]
    texts = ["a", "b", "c d e", "", "f", "g h"] * 100
    given = make([{"value": text, "number": number} for number, text in enumerate(texts)])
    rows = read(PipelineModel([TextToDocument(), Words(outputCol="word")]).transform(given))
    expected = [(number, word) for number, text in enumerate(texts) for word in text.split()]
    assert [(row["number"], row["word"]) for row in rows] == expected
    if kind in ("dicts", "pandas"):  # A long text is not copied for each of its parts.
        assert rows[2]["text"] is rows[3]["text"]

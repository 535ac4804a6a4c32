import datetime
import decimal
import json
import os
import signal
import threading
import time
from pathlib import Path

import pypdfium2
import pyspark.ml
import pytest
from pyspark.ml.feature import SQLTransformer
from pyspark.sql.types import StructType

import octavo
from octavo import (
    ConfigError,
    Image,
    ImageCropBoxes,
    Ner,
    NerConsistency,
    PdfAssembler,
    PdfDataToImage,
    PipelineModel,
    SearchablePdf,
    SingleImageToPdf,
    Stage,
    TesseractOcr,
    read_pages,
)
from octavo._spark_files import Files
from samples import PAGES, ROOT, Shout, Width, main_stages, plain, write_blank_pdf

SCHEMAS = json.loads((ROOT / "tests/goldens/schemas.json").read_text())


def plan_of(frame):
    return frame._jdf.queryExecution().sparkPlan().toString()


def by_page(rows):
    return sorted(plain(rows), key=lambda row: (row["path"], row["page"]))


@pytest.fixture
def frame(spark, files):
    return spark.createDataFrame(files, "path string, content binary")


def golden_type(name):
    schema = StructType.fromJson(SCHEMAS[name]["schema"])
    return schema["value"].dataType if name == "Entity" else schema


@pytest.mark.parametrize("name", sorted(SCHEMAS.keys() & vars(octavo).keys()))
def test_schemas_equal_scaledps(name):
    assert getattr(octavo, name).get_schema() == golden_type(name)


def test_gives_pythons_rows_in_one_pass_and_a_corrupt_file_is_a_row(frame, files):
    pipeline = PipelineModel(main_stages())
    result = pipeline.transform(frame)
    assert plan_of(result).count("MapInArrow") == 1
    assert result.schema["text"].dataType == golden_type("Document")
    assert result.schema["ner"].dataType == golden_type("NerOutput")
    assert dict(result.dtypes)["page"] == "int"
    rows = by_page(result.collect())
    assert rows == plain(pipeline.transform(files))
    assert [bool(row["ner"]["exception"]) for row in rows] == [False, False, True, False]


def test_is_lazy_but_checks_wiring_at_once(spark, frame):
    spark.sparkContext.setJobGroup("planning", "")
    PipelineModel(main_stages()).transform(frame)
    with pytest.raises(ConfigError, match='reads the column "image"'):
        TesseractOcr().transform(frame)
    assert not spark.sparkContext.statusTracker().getJobIdsForGroup("planning")
    spark.sparkContext.setJobGroup("others", "")


def test_other_columns_pass_untouched(spark):
    given = spark.createDataFrame(
        [(datetime.datetime(2026, 3, 12, 1, 2, 3), decimal.Decimal("1.50"), {"k": [1]}, ("hi",))],
        "`a.b` timestamp, price decimal(5,2), tags map<string,array<int>>, doc struct<body:string>",
    ).withMetadata("price", {"unit": "EUR"})
    result = Shout(inputCol="doc.body").transform(given)
    assert result.schema.fields[:4] == given.schema.fields
    assert tuple(result.first()) == (*given.first(), "HI!", None)


def test_stages_work_in_spark_ml_and_save(frame, tmp_path, capsys):
    stages = [
        PdfDataToImage(pageLimit=1),
        TesseractOcr(psm=7),
        Shout(marks=3).setSettings(id="loud"),
        SQLTransformer(statement="SELECT * FROM __THIS__ WHERE shout IS NOT NULL"),
    ]
    pyspark.ml.Pipeline(stages=stages).fit(frame).write().overwrite().save(str(tmp_path))
    loaded = PipelineModel.load(str(tmp_path))
    assert [stage.uid for stage in loaded.stages] == [stage.uid for stage in stages]
    assert PipelineModel(loaded.stages[:3]).to_json() == PipelineModel(stages[:3]).to_json()

    result = pyspark.ml.PipelineModel(loaded.stages).transform(frame)
    assert plan_of(result).count("MapInArrow") == 1
    result.show_text("shout")
    assert f"{PAGES[0].upper()}!!!" in capsys.readouterr().out


def test_a_cached_frame_is_used_and_its_images_are_read(frame):
    pages = PdfDataToImage().transform(frame).cache()
    result = TesseractOcr().transform(pages)
    assert "InMemory" in plan_of(result)
    assert [row["text"]["text"] for row in by_page(result.collect())] == [*PAGES[:2], "", PAGES[2]]
    pages.unpersist()


def test_read_pages_gives_the_rows_of_whole_files(spark, folder):
    pipeline = PipelineModel([PdfDataToImage(), TesseractOcr()])
    whole = spark.read.format("binaryFile").load(str(folder)).select("path", "content")
    rows = by_page(pipeline.transform(read_pages(spark, folder, partitions=2)).collect())
    expected = by_page(pipeline.transform(whole).collect())
    assert [row["text"]["text"] for row in rows] == [*PAGES[:2], "", PAGES[2]]
    assert rows[:2] + rows[3:] == expected[:2] + expected[3:]
    assert rows[2]["text"]["exception"].startswith("PdfToImage: ")
    with pytest.raises(ConfigError, match="read_pages"):
        PdfDataToImage(pageLimit=1).transform(read_pages(spark, folder))


def test_a_few_files_need_no_shuffle_and_give_the_pages_that_many_would(
    spark, folder, tmp_path, monkeypatch
):
    (tmp_path / "empty.pdf").touch()
    write_blank_pdf(tmp_path / "a+b #1%20.pdf", 5)
    paths = [str(folder), str(tmp_path)]
    few = read_pages(spark, paths, pageLimit=4)
    assert "Exchange" not in plan_of(few)
    assert few.rdd.getNumPartitions() == 8  # A task a page.
    monkeypatch.setattr("octavo._spark_pages._FEW_FILES", 0)
    many = read_pages(spark, paths, pageLimit=4)
    assert "Exchange" in plan_of(many)
    assert few.dtypes == many.dtypes
    assert sorted(few.collect()) == sorted(many.collect())


def test_a_whole_file_stage_regroups_spread_pages(spark, folder):
    pipeline = PipelineModel([PdfDataToImage(), TesseractOcr(), SearchablePdf()])
    result = pipeline.transform(read_pages(spark, folder, partitions=3))
    assert plan_of(result).count("MapInArrow") == 2  # To read, and to write.
    written, corrupt, _ = by_page(result.collect())
    with pypdfium2.PdfDocument(bytes(written["pdf"]["data"])) as pdf:
        assert [page.get_textpage().get_text_range().strip() for page in pdf] == PAGES[:2]
    assert corrupt["pdf"]["exception"].startswith("PdfToImage: ")
    # Rows that are whole files need no shuffle.
    whole = pipeline.transform(spark.read.format("binaryFile").load(str(folder)))
    assert plan_of(whole).count("MapInArrow") == 1


def test_a_group_of_several_files_meets(spark, files):
    rows = [file | {"case": "one"} for file in (files[2], files[0])]
    frame = spark.createDataFrame(rows).repartition(2)
    stages = [PdfDataToImage(resolution=72), SingleImageToPdf(), PdfAssembler(groupByCol="case")]
    (row,) = PipelineModel(stages).transform(frame).collect()
    assert len(pypdfium2.PdfDocument(bytes(row.assembled_pdf.data))) == 3


def test_boxes_keep_their_scale_across_a_shuffle(spark, folder):
    pipeline = PipelineModel(
        [
            PdfDataToImage(resolution=150, outputCol="small"),
            PdfDataToImage(resolution=300),
            TesseractOcr(),
            Ner(model="dslim/bert-base-NER"),
            NerConsistency(),
            ImageCropBoxes(inputCols=["small", "text"], limit=1),
        ]
    )
    pages = read_pages(spark, folder / "a.pdf", partitions=2)
    rows = by_page(pipeline.transform(pages).collect())
    crops = [Image(**row["cropped_image"]).to_pil() for row in rows]
    expected = [row["cropped_image"] for row in pipeline.transform(folder / "a.pdf")]
    assert [crop.size for crop in crops] == [(crop.width, crop.height) for crop in expected]
    assert all(crop.width < 100 for crop in crops)


def test_a_task_uses_the_cpus_that_it_was_given(spark):
    class Worker(Stage):
        def apply(self, text: str) -> int:
            time.sleep(0.01)
            return threading.get_native_id()

    one_task = spark.range(30, numPartitions=1).selectExpr("string(id) AS text")
    assert len({row.worker for row in Worker().transform(one_task).collect()}) == 1


def test_a_remote_file_is_copied_once_and_removed_after_use(monkeypatch):
    sources = []
    monkeypatch.setattr("pyarrow.fs.copy_files", lambda source, _: sources.append(source))
    files = Files()
    (path, first), (again, second) = (files.local("s3a://bucket/a b#.pdf") for _ in range(2))
    assert sources == ["s3://bucket/a%20b%23.pdf"] and path == again and path.exists()
    del first, second
    assert not path.exists()


def test_a_thousand_pages_spread_and_survive_a_killed_executor(spark, tmp_path):
    write_blank_pdf(tmp_path / "long.pdf", 1000)
    killed = tmp_path / "killed"

    class Executor(Stage):
        """Gives its executor's process id, and the first time that it sees page 700, kills it."""

        def apply(self, image: Image) -> int:
            pid = os.getpid()
            while b"CoarseGrainedExecutorBackend" not in Path(f"/proc/{pid}/cmdline").read_bytes():
                pid = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
            if image.width == 800 and not killed.exists():
                killed.write_text(str(pid))
                os.kill(pid, signal.SIGKILL)
            return pid

    pages = read_pages(spark, tmp_path / "long.pdf", partitions=6)
    assert "binary" not in pages.schema.simpleString()
    stages = [PdfDataToImage(resolution=72), Executor(), Width(keepInputData=False)]
    rows = PipelineModel(stages).transform(pages).collect()
    assert sorted((row.page, row.width) for row in rows) == [(n, 100 + n) for n in range(1000)]
    # The executor that first had that page was lost, and another took it over.
    assert next(row.executor for row in rows if row.page == 700) != int(killed.read_text())

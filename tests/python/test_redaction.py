import json

from octavo import PandasPipeline, PdfDataToImage, PipelineModel, ReadPage, Redact, RegexNer
from samples import PAGES, write_scan


def stages():
    return [PdfDataToImage(), ReadPage(), RegexNer(labels=[], terms=["Marsh"]), Redact()]


def test_pandas_and_spark_give_one_row_without_the_source(spark, tmp_path):
    write_scan(tmp_path / "a.pdf", PAGES[:2])
    local = PandasPipeline(stages=stages()).fromFile(tmp_path / "a.pdf")
    files = spark.read.format("binaryFile").load(str(tmp_path))
    (row,) = PipelineModel(stages=stages()).transform(files).collect()
    assert (
        set(local.columns) - {"execution_time"}
        == set(row.asDict())
        == {"path", "page", "pdf", "report"}
    )
    assert json.loads(row.report)["redactions"][0]["label"] == "TERM"
    assert bytes(row.pdf.data) == local.pdf[0].data

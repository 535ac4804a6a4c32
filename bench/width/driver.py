"""driver.py Python|pandas|Arrow|Polars|Spark: runs jobs on that kind of data (interfaces.py)."""

import json
import sys
from pathlib import Path
from typing import Any

from octavo.pipeline import PipelineModel
from octavo.spark import ScaleDPSession

KIND = sys.argv[1]


def dataset_of(job: dict[str, Any]) -> Any:
    if KIND == "Spark":
        spark = ScaleDPSession(
            {
                "spark.ui.enabled": False,
                "spark.ui.showConsoleProgress": False,
                "spark.sql.shuffle.partitions": 1,
            },
            "local[1]",
        )
        spark.catalog.clearCache()
        if job["rows"]:
            return spark.read.schema("value string").json(job["rows"])
        files = spark.read.format("binaryFile").load(job["folder"])
        return files.select("path", "content").coalesce(1)
    if job["rows"]:
        rows = [json.loads(line) for line in Path(job["rows"]).read_text().splitlines()]
    elif KIND == "Python":
        return job["files"]
    else:
        rows = [{"path": path, "content": Path(path).read_bytes()} for path in job["files"]]
    if KIND == "pandas":
        import pandas as pd

        return pd.DataFrame(rows)
    if KIND == "Arrow":
        import pyarrow as pa

        return pa.Table.from_pylist(rows)
    if KIND == "Polars":
        import polars as pl

        return pl.DataFrame(rows)
    return rows


def cells(result: Any, column: str) -> Any:
    return result[column] if KIND == "pandas" else [row[column] for row in result]


def transform(job: dict[str, Any], part: str, dataset: Any) -> Any:
    result = PipelineModel.from_json(json.dumps(job[part])).transform(dataset, threads=1)
    if job["opens"] and KIND in ("Python", "pandas"):
        for document in cells(result, job[part][-1]["options"]["outputCol"]):
            len(document.bboxes)
    return result


def prepared(job: dict[str, Any]) -> Any:
    dataset = dataset_of(job)
    if job["before"]:
        dataset = transform(job, "before", dataset)
    if KIND == "Spark" and len(job["files"]) != 1:  # Listing and parsing are not Octavo's.
        dataset.cache().count()
    return dataset


def failures(result: Any, encodes: bool) -> list[str]:
    """The `exception` of each row."""
    if KIND == "Spark":
        return [row[0] for row in result.select("out.exception").collect()]
    if KIND == "Arrow":
        return [
            cell for chunk in result["out"].chunks for cell in chunk.field("exception").tolist()
        ]
    if KIND == "Polars":
        return list(result["out"].struct.field("exception"))
    return [
        cell.exception or ("No data." if encodes and not cell.data else "")
        for cell in cells(result, "out")
    ]


def main() -> None:
    job: dict[str, Any] = {}
    dataset = None
    for line in sys.stdin:
        answer: dict[str, Any] = {}
        try:
            if line.strip():
                job = json.loads(Path(line.strip()).read_text())
                dataset = prepared(job)
            else:
                found = failures(transform(job, "stages", dataset), job["encodes"])
                answer = {"rows": len(found), "failure": max(found, default="")}
        except Exception as error:
            answer = {"failure": repr(error)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()

"""Runs ScaleDP's main pipeline on a PDF, and prints what it found and how long that took.

Usage: main_pipeline.py octavo|scaledp python|spark PDF [WARM_UP_PDF]
It runs in that library's own environment.
"""

import importlib
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

CORES = len(os.sched_getaffinity(0))
Reader = Callable[[str], list[tuple[Any, Any]]]  # From a path to each page's text and entities.


def stages(library: Any, **spread: int) -> list[Any]:
    return [
        library.PdfDataToImage(resolution=300),
        library.TesseractOcr(inputCol="image", outputCol="text", keepFormatting=True, **spread),
        library.Ner(inputCols=["text"], outputCol="ner", model="dslim/bert-base-NER", **spread),
    ]


def load_models_in_turn() -> None:
    """ScaleDP's threads all load the model at once, which crashes current `transformers`."""
    model = importlib.import_module("transformers").PreTrainedModel
    load, lock = model.from_pretrained.__func__, threading.Lock()

    def locked(*args: Any, **options: Any) -> Any:
        with lock:
            return load(*args, **options)

    model.from_pretrained = classmethod(locked)


def without_spark(library: Any) -> Reader:
    if library.__name__ == "octavo":
        pipeline = library.PipelineModel(stages(library))
        return lambda path: [(row["text"], row["ner"]) for row in pipeline.transform(path)]
    load_models_in_turn()
    module = importlib.import_module("scaledp.pipeline.PandasPipeline")
    module.pathSparkFunctions(importlib.import_module("pyspark"))
    pipeline = module.PandasPipeline(stages(library))
    return lambda path: list(pipeline.fromFile(path)[["text", "ner"]].itertuples(index=False))


def on_spark(library: Any) -> Reader:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    builder = importlib.import_module("pyspark.sql").SparkSession.builder
    builder = builder.master(f"local[{CORES}]").config("spark.ui.enabled", "false")
    spark = builder.config("spark.driver.host", "127.0.0.1").getOrCreate()
    pipeline = library.PipelineModel(stages(library, numPartitions=CORES))

    def read(path: str) -> list[tuple[Any, Any]]:
        if library.__name__ == "octavo":
            files = library.read_pages(spark, path)
        else:
            files = spark.read.format("binaryFile").load(path)
        return list(pipeline.transform(files).select("text", "ner").collect())

    return read


def main(name: str, mode: str, pdf: str, warm_up: str = "") -> None:
    read = (on_spark if mode == "spark" else without_spark)(importlib.import_module(name))
    if warm_up:
        read(warm_up)
    started = time.perf_counter()
    pages = read(pdf)
    seconds = time.perf_counter() - started
    if failures := [cell.exception for page in pages for cell in page if cell.exception]:
        sys.exit(failures[0])
    words = sum(len(text.text.split()) for text, _ in pages)
    entities = sum(len(ner.entities) for _, ner in pages)
    print("\n" + json.dumps({"seconds": seconds, "words": words, "entities": entities}))


if __name__ == "__main__":
    main(*sys.argv[1:])

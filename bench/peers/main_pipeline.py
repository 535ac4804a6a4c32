"""Runs ScaleDP's main pipeline on a PDF, and prints what it found and how long that took.

It runs in the library's own environment.
"""

import argparse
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


def stages(library: Any, paddle: bool, **spread: int) -> list[Any]:
    wiring = {"inputCol": "image", "outputCol": "text", "keepFormatting": True, **spread}
    return [
        library.PdfDataToImage(resolution=300),
        library.PaddleTextRecognizer(preset="v6-tiny", **wiring)
        if paddle
        else library.TesseractOcr(**wiring),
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


def without_spark(library: Any, paddle: bool) -> Reader:
    if library.__name__ == "octavo":
        pipeline = library.PipelineModel(stages(library, paddle))
        return lambda path: [(row["text"], row["ner"]) for row in pipeline.transform(path)]
    load_models_in_turn()
    module = importlib.import_module("scaledp.pipeline.PandasPipeline")
    module.pathSparkFunctions(importlib.import_module("pyspark"))
    pipeline = module.PandasPipeline(stages(library, paddle))
    return lambda path: list(pipeline.fromFile(path)[["text", "ner"]].itertuples(index=False))


def on_spark(library: Any, paddle: bool) -> Reader:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    builder = importlib.import_module("pyspark.sql").SparkSession.builder
    builder = builder.master(f"local[{CORES}]").config("spark.ui.enabled", "false")
    spark = builder.config("spark.driver.host", "127.0.0.1").getOrCreate()
    pipeline = library.PipelineModel(stages(library, paddle, numPartitions=CORES))

    def read(path: str) -> list[tuple[Any, Any]]:
        if library.__name__ == "octavo":
            files = library.read_pages(spark, path)
        else:
            files = spark.read.format("binaryFile").load(path)
        return list(pipeline.transform(files).select("text", "ner").collect())

    return read


def counted(pages: list[tuple[Any, Any]]) -> tuple[int, int]:
    if failures := [cell.exception for page in pages for cell in page if cell.exception]:
        sys.exit(failures[0])
    words = sum(len(text.text.split()) for text, _ in pages)
    return words, sum(len(ner.entities) for _, ner in pages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=["octavo", "scaledp"])
    parser.add_argument("modes", help="python, spark, or both with a comma, to take turns")
    parser.add_argument("pdf")
    parser.add_argument("--paddle", action="store_true", help="in place of Tesseract")
    parser.add_argument("--warm-up", metavar="PDF")
    parser.add_argument("--rounds", type=int, default=1)
    args = parser.parse_args()

    library = importlib.import_module(args.library)
    makers = {"python": without_spark, "spark": on_spark}
    readers = {mode: makers[mode](library, args.paddle) for mode in args.modes.split(",")}
    seconds: dict[str, list[float]] = {mode: [] for mode in readers}
    counts = set()
    for read in readers.values() if args.warm_up else []:
        read(args.warm_up)
    for _ in range(args.rounds):
        for mode, read in readers.items():
            if len(readers) > 1:
                time.sleep(1)  # The JVM goes on compiling after a job, and would slow the other.
            started = time.perf_counter()
            pages = read(args.pdf)
            seconds[mode].append(time.perf_counter() - started)
            counts.add(counted(pages))
    if len(counts) > 1:
        sys.exit(f"The runs found different numbers of words and entities: {counts}")
    words, entities = counts.pop()
    print("\n" + json.dumps({"seconds": seconds, "words": words, "entities": entities}))


if __name__ == "__main__":
    main()

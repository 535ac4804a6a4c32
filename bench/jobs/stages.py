"""Each detecting, recognising and image stage by itself, on one core, on receipts."""

import json
import statistics

from bench.harness import OCTAVO, Bench, Contender, measure, table
from bench.ocr import images

PAGES = 7
# PP-OCR's detector is a DBNet, and stands in for StabRise's.
OPTIONS: dict[str, dict[str, object]] = {
    "DataToImage": {},
    "DbnetOnnxDetector": {"model": "PaddlePaddle/PP-OCRv6_tiny_det_onnx"},
    "PaddleTextDetector": {"preset": "v6-tiny", "outputCol": "paddle_boxes"},
    "TesseractScriptDetector": {},
    "LineOrientationDetector": {"onlyRotated": False},
    "TesseractOcr": {"outputCol": "whole"},
    "TesseractRecognizer": {},
    "PaddleRecognizer": {"preset": "v6-tiny", "outputCol": "paddle"},
    "FitBoxesToInk": {"inputCols": ["image", "text"], "outputCol": "fitted"},
    "ImageDrawBoxes": {"inputCols": ["image", "fitted"], "displayDataList": ["text"]},
    "ImageCropBoxes": {},
}
TEXT_COLUMNS = {
    "TesseractOcr": "whole",
    "TesseractRecognizer": "text",
    "PaddleRecognizer": "paddle",
}


def run(bench: Bench) -> None:
    truth = bench.work / "truth"
    truth.mkdir()
    for page in images(bench.corpus("ocr/sroie"))[:PAGES]:
        for file in (page, page.with_suffix(".txt")):
            (truth / file.name).symlink_to(file)
    pipeline = bench.work / "pipeline.json"
    pipeline.write_text(json.dumps([{"type": t, "options": o} for t, o in OPTIONS.items()]))
    flags = ["--format", "jsonl", "--timing", "--threads", "1"]
    rows = measure(Contender("octavo", [[OCTAVO, "run", pipeline, *flags, *images(truth)]])).rows()

    # Each crop is a row, with its page's times, and a share of the time that cropping took.
    pages = {row["path"]: row for row in rows}
    for path, row in pages.items():
        row["row_time"]["stages"]["ImageCropBoxes"] *= sum(r["path"] == path for r in rows)
    lines = []
    for stage in list(OPTIONS)[1:]:
        # The median leaves out the page that loaded the model.
        median = statistics.median(row["row_time"]["stages"][stage] for row in pages.values())
        line = {"": stage, "ms a page": f"{median:.1f}"}
        if column := TEXT_COLUMNS.get(stage):
            read = [row | {"text": row[column]} for row in pages.values()]
            line["word F1"] = bench.score("ocr", truth, read)["word_f1"]
        lines.append(line)
    table(lines)

"""Reads images with one peer, and prints rows as `octavo ocr --format jsonl` does.

Usage: read_pages.py PEER SIZE THREADS IMAGE...   It runs in that peer's own environment.
RapidOCR's files are named by the variables DETECTOR, RECOGNIZER and DICTIONARY.
"""

import csv
import importlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Reader = Callable[[Path], dict[str, Any]]


def tesseract(size: str, threads: int) -> Reader:
    def read(path: Path) -> dict[str, Any]:
        language = "fra" if path.parent.name.startswith("french") else "eng"
        command = ["tesseract", str(path), "-", "-l", language, "tsv"]
        env = {**os.environ, "OMP_THREAD_LIMIT": str(threads)}
        lines = subprocess.check_output(command, env=env, text=True).splitlines()
        names = {"x": "left", "y": "top", "width": "width", "height": "height"}
        words = [
            {"text": row["text"], **{ours: int(row[theirs]) for ours, theirs in names.items()}}
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["text"].strip()
        ]
        return {"text": " ".join(str(word["text"]) for word in words), "bboxes": words}

    return read


def faster_paddle(size: str, threads: int) -> Reader:
    engine = importlib.import_module("faster_paddle").OcrEngine(model_size=size, threads=threads)
    return lambda path: {"text": engine.ocr(path.read_bytes())["text"], "bboxes": []}


def rapidocr(size: str, threads: int, lite: bool = False) -> Reader:
    params = {
        "Det.model_path": os.environ["DETECTOR"],
        "Rec.model_path": os.environ["RECOGNIZER"],
        "Rec.rec_keys_path": os.environ["DICTIONARY"],
        "Rec.rec_batch_num": 1,
        "Global.use_cls": False,
        "Global.log_level": "error",
        "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
    }
    if lite:
        params["Rec.fast_mode"] = True
        os.environ["PPOCR_BENCH_THREADS"] = str(threads)
    engine = importlib.import_module("rapidocr").RapidOCR(params=params)
    return lambda path: {"text": "\n".join(engine(str(path)).txts or ()), "bboxes": []}


PEERS: dict[str, Callable[[str, int], Reader]] = {
    "tesseract": tesseract,
    "faster-paddle": faster_paddle,
    "rapidocr": rapidocr,
    "rapidocrlite": lambda size, threads: rapidocr(size, threads, lite=True),
}


def main() -> None:
    peer, size, threads, *images = sys.argv[1:]
    read = PEERS[peer](size, int(threads))
    for image in images:
        print(json.dumps({"path": image, "page": 0, "text": read(Path(image))}))


if __name__ == "__main__":
    main()

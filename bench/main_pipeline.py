"""What the jobs that take a PDF to entities share."""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from bench.harness import OCTAVO, ROOT, Bench, Contender, Result, environment, table, timing

PAGES = 10
SCRIPT = ROOT / "bench" / "peers" / "main_pipeline.py"
PIPELINE = [
    {"type": "PdfToImage", "options": {"resolution": 300}},
    {"type": "TesseractOcr", "options": {"keepFormatting": True, "keepInputData": False}},
    {"type": "Ner", "options": {"model": "dslim/bert-base-NER"}},
]
# The second keeps ScaleDP's Hugging Face client from reporting its use.
SCALEDP_ENV = {"OMP_THREAD_LIMIT": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


@dataclass(frozen=True)
class Scans:
    """PDFs of scanned book pages."""

    book: Path
    one_page: Path
    warm_up: Path  # None of its pages is in the book.


def scans(bench: Bench) -> Scans:
    def scan(name: str, pages: Sequence[Path]) -> Path:
        first, *rest = (Image.open(page) for page in pages)
        first.save(bench.work / name, save_all=True, append_images=rest, resolution=300)
        return bench.work / name

    pages = sorted(bench.corpus("ocr/old-books").glob("*.tiff"))
    return Scans(
        scan("book.pdf", pages[::2][:PAGES]),
        scan("one.pdf", pages[:1]),
        scan("warm-up.pdf", pages[1::2][:4]),
    )


def shell(bench: Bench, pdf: Path) -> Contender:
    pipeline = bench.work / "pipeline.json"
    pipeline.write_text(json.dumps(PIPELINE))
    return Contender("octavo, shell", [[OCTAVO, "run", pipeline, pdf, "--format", "jsonl"]])


def octavo(modes: str, pdf: Path, *options: str | Path, name: str = "") -> Contender:
    env = {"PYTHONPATH": os.fspath(ROOT / "build" / "python")}
    command = [sys.executable, SCRIPT, "octavo", modes, pdf, *options]
    return Contender(name or f"octavo, {modes}", [command], env)


def scaledp(bench: Bench, mode: str, pdf: Path) -> list[Contender]:
    """Nothing, and nothing installed, if `--only` leaves it out."""
    name = f"scaledp, {mode}"
    if bench.only not in name:
        return []
    python = environment("scaledp", "scaledp[ml]==0.3.0")
    return [Contender(name, [[python, SCRIPT, "scaledp", mode, pdf]], SCALEDP_ENV)]


def report(result: Result) -> dict[str, Any]:
    """What the script printed."""
    last: dict[str, Any] = json.loads(result.output.splitlines()[-1])
    return last


def found(result: Result) -> dict[str, int]:
    if result.name.endswith("shell"):
        rows = result.rows()
        words = sum(len(row["text"]["text"].split()) for row in rows)
        return {"words": words, "entities": sum(len(row["ner"]["entities"]) for row in rows)}
    return {name: report(result)[name] for name in ("words", "entities")}


def print_tables(whole: Sequence[Result], first_page: Sequence[Result]) -> None:
    table([timing(result, PAGES) | found(result) for result in whole])
    table([timing(result, unit="first page") for result in first_page])

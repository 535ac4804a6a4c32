"""PDF to entities from the shell, Python and Spark, beside ScaleDP with the same weights."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from bench.harness import OCTAVO, ROOT, Bench, Contender, Result, environment, table, timing

DEFAULT = False

PAGES = 10
SCRIPT = ROOT / "bench" / "peers" / "main_pipeline.py"
PIPELINE = [
    {"type": "PdfToImage", "options": {"resolution": 300}},
    {"type": "TesseractOcr", "options": {"keepFormatting": True, "keepInputData": False}},
    {"type": "Ner", "options": {"model": "dslim/bert-base-NER"}},
]
# The second keeps ScaleDP's Hugging Face client from reporting its use.
SCALEDP_ENV = {"OMP_THREAD_LIMIT": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


def scan(path: Path, pages: Sequence[Path]) -> Path:
    first, *rest = (Image.open(page) for page in pages)
    first.save(path, save_all=True, append_images=rest, resolution=300)
    return path


def contenders(bench: Bench, *files: Path) -> list[Contender]:
    """Each reads the first of `files`, after warming up on the second if there is one."""
    pipeline = bench.work / "pipeline.json"
    pipeline.write_text(json.dumps(PIPELINE))
    shell = Contender("octavo, shell", [[OCTAVO, "run", pipeline, files[0], "--format", "jsonl"]])
    found = [shell] if len(files) == 1 else []
    for library in ("octavo", "scaledp"):
        for mode in ("python", "spark"):
            name = f"{library}, {mode}"
            if bench.only not in name:
                continue
            if library == "octavo":
                python = Path(sys.executable)
                env = {"PYTHONPATH": os.fspath(ROOT / "build" / "python")}
            else:
                python, env = environment("scaledp", "scaledp[ml]==0.3.0"), SCALEDP_ENV
            found.append(Contender(name, [[python, SCRIPT, library, mode, *files]], env))
    return found


def summary(result: Result) -> dict[str, Any]:
    if result.name.endswith("shell"):
        rows = result.rows()
        words = sum(len(row["text"]["text"].split()) for row in rows)
        return {"words": words, "entities": sum(len(row["ner"]["entities"]) for row in rows)}
    last: dict[str, Any] = json.loads(result.output.splitlines()[-1])
    return last


def run(bench: Bench) -> None:
    pages = sorted(bench.corpus("ocr/old-books").glob("*.tiff"))
    book = scan(bench.work / "book.pdf", pages[::2][:PAGES])
    one = scan(bench.work / "one.pdf", pages[:1])
    warm_up = scan(bench.work / "warm-up.pdf", pages[1::2][:4])

    whole = bench.race(contenders(bench, book))
    found = [{k: v for k, v in summary(result).items() if k != "seconds"} for result in whole]
    table([timing(result, PAGES) | counts for result, counts in zip(whole, found, strict=True)])
    table([timing(result, unit="first page") for result in bench.race(contenders(bench, one))])
    table(
        [
            {"": r.name, "ms a page, once started": f"{1000 * summary(r)['seconds'] / PAGES:.0f}"}
            for r in bench.race(contenders(bench, book, warm_up))
        ]
    )

"""OCR in Chromium, from an empty cache, beside ppu-paddle-ocr and tesseract.js."""

import gzip
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from bench.harness import ROOT, Bench, Contender, Result, Unavailable, table
from bench.ocr import dictionary, images

# The peers leave decoding to the browser, which cannot read the TIFFs of old-books.
SETS = ("funsd", "sroie")
NAMES = (
    "octavo, the built-in ocr",
    "octavo, PP-OCRv6 tiny",
    "ppu-paddle-ocr, PP-OCRv6 tiny",
    "octavo, Tesseract",
    "tesseract.js",
)
SOURCE = ROOT / "bench/browser"
SITE = ROOT / "build/peers/browser"


def build_site() -> None:
    if not (ROOT / "js/dist/index.js").exists() or not shutil.which("chromium"):
        raise Unavailable("it needs Chromium and the npm package. Run `./dev test browser` first.")
    shutil.copytree(SOURCE, SITE, dirs_exist_ok=True)
    # Their optional peer dependencies are for Node and for phones.
    install = ["npm", "install", "--silent", "--ignore-scripts", "--legacy-peer-deps"]
    subprocess.run(install, cwd=SITE, check=True)
    subprocess.run([ROOT / "node_modules/.bin/vite", "build"], cwd=SITE, check=True)


def race(bench: Bench, pages: Sequence[Path]) -> list[Result]:
    drive: list[str | Path] = ["node", SOURCE / "drive.mjs", SITE, bench.work]
    return bench.race([Contender(name, [[*drive, name, *pages]]) for name in NAMES])


def run(bench: Bench) -> None:
    folders = [bench.corpus(f"ocr/{name}") for name in SETS]
    pages = images(*folders)
    build_site()
    dictionary(bench, "tiny")

    rows = []
    for result, lone in zip(race(bench, pages), race(bench, pages[:1]), strict=True):
        *read, summary = result.rows()
        downloads = [Path(file).read_bytes() for file in summary["files"]]
        row = {
            "": result.name,
            "ms a page": f"{1000 * summary['seconds'] / len(pages):.0f}",
            "one page, cold, ms": f"{1000 * lone.rows()[-1]['seconds']:.0f}",
            "download MB": f"{sum(map(len, downloads)) / 1e6:.1f}",
            "gzipped": f"{sum(len(gzip.compress(file, 6)) for file in downloads) / 1e6:.1f}",
        }
        for folder in folders:
            row[f"{folder.name} F1"] = bench.score("ocr", folder, read)["word_f1"]
        rows.append(row)
    table(rows)

"""A scanned PDF made searchable, beside OCRmyPDF. Both are scored on what pdftotext extracts."""

import shutil
import subprocess

from PIL import Image

from bench.harness import OCTAVO, Bench, Contender, Unavailable, environment, table, timing
from bench.ocr import images

DEFAULT = False


def run(bench: Bench) -> None:
    if not all(shutil.which(program) for program in ("pdftotext", "tesseract", "gs")):
        raise Unavailable("It needs the packages poppler-utils, tesseract-ocr and ghostscript.")
    truth = bench.corpus("ocr/old-books")
    pages, scan = images(truth), bench.work / "scan.pdf"
    first, *rest = (Image.open(page) for page in pages)
    first.save(scan, save_all=True, append_images=rest, resolution=300)

    peer = environment("ocrmypdf", "ocrmypdf")
    results = {name: bench.work / f"{name}.pdf" for name in ("octavo", "ocrmypdf")}
    contenders = [
        Contender("octavo", [[OCTAVO, "searchable", scan, "-o", results["octavo"], "--threads=2"]]),
        Contender("ocrmypdf", [[peer, "-m", "ocrmypdf", "-j2", scan, results["ocrmypdf"]]]),
    ]
    rows = []
    for result in bench.race(contenders):
        pdf = results[result.name]
        texts = subprocess.check_output(["pdftotext", pdf, "-"], text=True).split("\f")[:-1]
        read = [{"path": str(p), "text": {"text": t}} for p, t in zip(pages, texts, strict=True)]
        growth = (pdf.stat().st_size - scan.stat().st_size) / len(pages) / 1000
        score = bench.score("ocr", truth, read)["word_f1"]
        rows.append(timing(result, len(pages)) | {"F1": score, "kB added a page": f"{growth:.1f}"})
    table(rows)

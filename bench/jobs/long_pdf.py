"""Peak memory, with the PDF workers, on one PDF of 200 pages and one of 2,000."""

import shutil
import subprocess
from pathlib import Path

from PIL import Image

from bench.harness import OCTAVO, Bench, Contender, Unavailable, table

DEFAULT = False
LENGTHS = (200, 2000)


def lengthened(source: Path, pages: int, folder: Path) -> Path:
    """Copies of `source` that share no object, as in a PDF that was merged from many."""
    qpdf = ["qpdf", "--no-warn", "--warning-exit-0"]
    each = int(subprocess.check_output([*qpdf, "--show-npages", source]))
    copies = [folder / f"{source.stem}-{pages}-{index}.pdf" for index in range(pages // each)]
    for copy in copies:
        copy.symlink_to(source)
    result = folder / f"{source.stem}-{pages}.pdf"
    subprocess.run([*qpdf, "--empty", "--pages", *copies, "--", result], check=True)
    return result


def run(bench: Bench) -> None:
    if not shutil.which("qpdf"):
        raise Unavailable("it needs the qpdf program.")
    scan = bench.work / "scan.pdf"
    form = Image.open(bench.corpus("ocr/funsd/82573104.png")).convert("L")
    form.resize((2550, 3300), Image.Resampling.BICUBIC).save(scan, resolution=300)
    rows = []
    for name, source in {"digital": bench.corpus("digital/essay.pdf"), "scanned": scan}.items():
        if bench.only not in name:
            continue
        files = [lengthened(source, pages, bench.work) for pages in LENGTHS]
        short, long = bench.race(
            [Contender(name, [[OCTAVO, "read", "--threads", "2", file]]) for file in files]
        )
        rows.append(
            {
                "octavo read": name,
                f"MB, {LENGTHS[0]} pages": f"{short.peak_mb:.0f}",
                f"MB, {LENGTHS[1]} pages": f"{long.peak_mb:.0f}",
                "growth": f"{long.peak_mb / short.peak_mb - 1:.0%}",
            }
        )
    table(rows)

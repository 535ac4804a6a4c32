"""PDF to entities from Python, beside ScaleDP with the same NER weights."""

from pathlib import Path

from bench.harness import Bench, Contender
from bench.main_pipeline import octavo, print_tables, scaledp, scans

DEFAULT = False


def run(bench: Bench) -> None:
    def contenders(pdf: Path) -> list[Contender]:
        return [
            octavo("python", pdf, name="octavo, TesseractOcr"),
            octavo("python", pdf, "--paddle", name="octavo, PaddleTextRecognizer v6-tiny"),
            *scaledp(bench, "python", pdf),
        ]

    files = scans(bench)
    print_tables(bench.race(contenders(files.book)), bench.race(contenders(files.one_page)))

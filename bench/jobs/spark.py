"""PDF to entities on a local Spark, beside ScaleDP with the same weights."""

from pathlib import Path

from bench.harness import Bench, Contender
from bench.main_pipeline import octavo, print_tables, scaledp, scans

DEFAULT = False


def run(bench: Bench) -> None:
    def contenders(pdf: Path) -> list[Contender]:
        return [octavo("spark", pdf), *scaledp(bench, "spark", pdf)]

    files = scans(bench)
    print_tables(bench.race(contenders(files.book)), bench.race(contenders(files.one_page)))

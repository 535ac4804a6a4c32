"""The four OCR sets, and one page from a cold start, beside PP-OCRv6 tiny and Tesseract."""

from bench.harness import Bench, table, timing
from bench.ocr import DEFAULT_PRESET, PADDLE_PEERS, SETS, images, octavo, peer, report

PEERS = (*PADDLE_PEERS, "tesseract")


def run(bench: Bench) -> None:
    folders = [bench.corpus(f"ocr/{name}") for name in SETS]
    pages = images(*folders)
    ours = [
        octavo(DEFAULT_PRESET, pages),
        octavo(DEFAULT_PRESET, pages, threads=1),
        octavo("v6-tiny", pages),
    ]
    report(bench, bench.race(ours + [peer(bench, n, "tiny", pages) for n in PEERS]), folders)

    page = images(bench.corpus("ocr/old-books"))[:1]
    cold = [octavo(DEFAULT_PRESET, page), *(peer(bench, name, "tiny", page) for name in PEERS)]
    table([timing(result, unit="cold start") for result in bench.race(cold, rounds=3)])

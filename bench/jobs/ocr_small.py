"""The four OCR sets on PP-OCRv6 small."""

from bench.harness import Bench
from bench.ocr import PADDLE_PEERS, SETS, images, octavo, peer, report

DEFAULT = False


def run(bench: Bench) -> None:
    folders = [bench.corpus(f"ocr/{name}") for name in SETS]
    pages = images(*folders)
    peers = [peer(bench, name, "small", pages) for name in PADDLE_PEERS]
    report(bench, bench.race([octavo("v6-small", pages), *peers]), folders)

"""Small, faint, coloured and condensed print: word F1, and the share of tokens read exactly."""

from collections import Counter

from bench.harness import Bench, table
from bench.ocr import DEFAULT_PRESET, PADDLE_PEERS, images, octavo, peer
from bench.pages import STYLES, make_page

DEFAULT = False


def run(bench: Bench) -> None:
    tokens: Counter[str] = Counter()
    folders = [bench.work / name for name in STYLES]
    for folder in folders:
        folder.mkdir()
        tokens.update(make_page(folder / f"{folder.name}.jpg", STYLES[folder.name]))
    pages = images(*folders)
    peers = [peer(bench, name, "tiny", pages) for name in PADDLE_PEERS]
    rows = []
    for result in bench.race([octavo(DEFAULT_PRESET, pages), octavo("v6-tiny", pages), *peers]):
        read = result.rows()
        row = {"": result.name} | {f.name: bench.score("ocr", f, read)["word_f1"] for f in folders}
        text = " ".join(page["text"]["text"] for page in read)
        exact = sum(min(count, text.count(token)) for token, count in tokens.items())
        rows.append(row | {"exact tokens": f"{exact} of {tokens.total()}"})
    table(rows)

"""TextEmbeddings on chunks of 500 characters, beside sentence-transformers."""

import math
from collections.abc import Sequence

from bench.entities import Page, octavo, pages_of, peer, race
from bench.harness import Bench, Contender, table

DEFAULT = False  # It installs PyTorch.
MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def run(bench: Bench) -> None:
    def contenders(chunks: Sequence[Page]) -> list[Contender]:
        return [
            octavo(bench, "octavo", chunks, "TextEmbeddings", model=MODEL),
            octavo(bench, "octavo, 8 bits", chunks, "TextEmbeddings", model=MODEL, quantize=True),
            peer(bench, "sentence-transformers", chunks, "sentence-transformers", model=MODEL),
        ]

    text = "".join(p["text"] for name in ("wikigold", "wnut17") for p in pages_of(bench, name))
    chunks = [{"text": text[at : at + 500]} for at in range(0, len(text), 100)]
    results = race(bench, contenders, chunks, "chunk")
    vectors = [{r["number"]: r["embeddings"]["data"] for r in run.rows()} for _, run in results]
    for (row, _), own in zip(results, vectors, strict=True):
        # The vectors have a length of 1.
        cosines = [1 - math.dist(own[number], vectors[-1][number]) ** 2 / 2 for number in own]
        row["least cosine"] = f"{min(cosines):.4f}"
    table([row for row, _ in results])

"""TextEmbeddings on chunks of 500 characters, beside sentence-transformers."""

import math
from collections.abc import Sequence

from bench.entities import Page, octavo, pages_of, peer, race
from bench.harness import Bench, Contender, table

DEFAULT = False  # It installs PyTorch.
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PEER = "sentence-transformers"


def cosine(a: Sequence[float], b: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)


def run(bench: Bench) -> None:
    def contenders(chunks: Sequence[Page]) -> list[Contender]:
        return [
            octavo(bench, "octavo", chunks, "TextEmbeddings", model=MODEL),
            *(
                peer(bench, f"{PEER}, {dtype}", chunks, PEER, model=MODEL, dtype=dtype)
                for dtype in ("bfloat16", "float32")
            ),
        ]

    text = "".join(p["text"] for name in ("wikigold", "wnut17") for p in pages_of(bench, name))
    chunks = [{"text": text[at : at + 500]} for at in range(0, len(text), 100)]
    results = race(bench, contenders, chunks)
    vectors = [[one["embeddings"]["data"] for one in found] for _, found in results]
    for (row, _), own in zip(results, vectors, strict=True):
        row["least cosine with the last"] = f"{min(map(cosine, own, vectors[-1])):.4f}"
    table([row for row, _ in results])

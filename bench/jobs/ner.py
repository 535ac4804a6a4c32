"""Ner on full pages of text, beside transformers with the same weights."""

from collections.abc import Sequence

from bench.entities import Page, octavo, pages_of, peer, race, write_rows
from bench.harness import Bench, Contender, table

DEFAULT = False  # It installs PyTorch.
MODEL = "dslim/bert-base-NER"


def run(bench: Bench) -> None:
    def contenders(pages: Sequence[Page]) -> list[Contender]:
        return [
            octavo(bench, "octavo", pages, "Ner", model=MODEL),
            *(
                peer(
                    bench, f"transformers, {dtype}", pages, "transformers", model=MODEL, dtype=dtype
                )
                for dtype in ("bfloat16", "float32")
            ),
        ]

    sets = {name: pages_of(bench, name) for name in ("wikigold", "wnut17")}
    results = race(bench, contenders, [page for pages in sets.values() for page in pages])
    for row, found in results:
        for name, pages in sets.items():
            own, found = found[: len(pages)], found[len(pages) :]
            row[f"{name} F1"] = bench.score("ner", write_rows(bench, pages), own)["entity_f1"]
    table([row for row, _ in results])

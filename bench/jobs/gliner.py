"""GlinerNer beside gliner, on a published DeBERTa-v3-small with a seeded head (so no recall)."""

import subprocess
from collections.abc import Sequence
from typing import Any

from bench.entities import Page, octavo, pages_of, peer, peers_python, race
from bench.harness import ROOT, Bench, Contender, table

DEFAULT = False  # It installs PyTorch.
ENCODER = "cross-encoder/nli-deberta-v3-small"  # Of the design that gliner-small has.
LABELS = ["person", "organization", "location", "date", "email", "phone number"]
CHUNK = 1500  # About the most that `gliner` reads without dropping the rest.


def entities(rows: Sequence[Any]) -> set[tuple[int, int, int, str]]:
    return {
        (row["number"], one["start"], one["end"], one["entity_group"])
        for row in rows
        for one in row["ner"]["entities"]
    }


def run(bench: Bench) -> None:
    model = ROOT / "build" / "peers" / "gliner-on-deberta"
    if not (model / "onnx" / "model.onnx").exists():
        script = ROOT / "bench" / "peers" / "gliner_checkpoints.py"
        subprocess.run([peers_python(), script, model, "span", ENCODER], check=True)
    # Seeded weights score far more spans highly than trained ones, and decoding them takes time.
    common = {"model": str(model), "labels": LABELS, "threshold": 0.72}

    def contenders(texts: Sequence[Page]) -> list[Contender]:
        whole = {"chunkLength": CHUNK, "chunkStride": CHUNK}
        return [
            octavo(bench, "octavo", texts, "GlinerNer", **common, **whole),
            octavo(bench, "octavo, in its chunks of 500", texts, "GlinerNer", **common),
            *(
                peer(bench, f"gliner, {runtime}", texts, "gliner", **common, runtime=runtime)
                for runtime in ("bfloat16", "onnxruntime")
            ),
        ]

    # A third of a page is one chunk to either library, so their entities can be compared.
    results = race(bench, contenders, pages_of(bench, "wikigold", 900))
    exact = entities(results[-1][1])
    for row, found in results:
        row["of the last's entities"] = f"{len(entities(found) & exact)} of {len(exact)}"
    table([row for row, _ in results])

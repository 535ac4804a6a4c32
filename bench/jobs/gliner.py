"""GlinerNer beside gliner, on gliner-small's shape with seeded weights (so no recall)."""

import subprocess
from collections.abc import Sequence

from bench.entities import Page, octavo, pages_of, peer, peers_python, race
from bench.harness import ROOT, Bench, Contender, table

DEFAULT = False  # It installs PyTorch.
LABELS = ["person", "organization", "location", "date", "email", "phone number"]
CHUNK = 1500  # About the most that `gliner` reads without dropping the rest.


def run(bench: Bench) -> None:
    model = ROOT / "build" / "peers" / "gliner-small-seeded"
    if not (model / "onnx" / "model.onnx").exists():
        script = ROOT / "bench" / "peers" / "gliner_checkpoints.py"
        subprocess.run([peers_python(), script, model, "span", "768", "6"], check=True)
    # Seeded weights score far more spans highly than trained ones, and decoding them takes time.
    common = {"model": str(model), "labels": LABELS, "threshold": 0.9999}

    def contenders(pages: Sequence[Page]) -> list[Contender]:
        long = {"chunkLength": CHUNK, "chunkStride": CHUNK}
        return [
            octavo(bench, "octavo", pages, "GlinerNer", **common),
            octavo(bench, f"octavo, chunks of {CHUNK}", pages, "GlinerNer", **common, **long),
            *(
                peer(bench, f"gliner, {on}", pages, "gliner", **common, runtime=on, chunk=CHUNK)
                for on in ("torch", "onnxruntime")
            ),
        ]

    table([row for row, _ in race(bench, contenders, pages_of(bench, "wikigold"))])

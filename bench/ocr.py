"""The contenders and the scoring that the OCR jobs share."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import onnx

from bench.harness import CORES, OCTAVO, ROOT, Bench, Contender, Result, environment, table, timing
from tests.fetch_models import repository

SETS = ("funsd", "sroie", "old-books", "french-typed")
REQUIREMENTS = {
    "faster-paddle": ["faster-paddle==1.0.4"],
    "rapidocrlite": ["rapidocrlite==5.0.0a15"],
    "rapidocr": ["rapidocr==3.10.0", "onnxruntime==1.32.0"],
}
PADDLE_PEERS = tuple(REQUIREMENTS)
DEFAULT_PRESET = json.loads((ROOT / "pipelines/ocr.json").read_text())[1]["options"]["preset"]


def images(*folders: Path) -> list[Path]:
    suffixes = {".png", ".jpg", ".tif", ".tiff"}
    return [path for f in folders for path in sorted(f.iterdir()) if path.suffix in suffixes]


def octavo(preset: str, inputs: Sequence[Path], threads: int = len(CORES)) -> Contender:
    options = ["--format", "jsonl", "--threads", str(threads)]
    options += ["--set", f"PaddleTextRecognizer.preset={preset}"]
    name = f"octavo {preset}, {threads} thread{'s' * (threads > 1)}"
    return Contender(name, [[OCTAVO, "ocr", *options, *inputs]])


def dictionary(bench: Bench, size: str) -> Path:
    """The recogniser's characters, one a line, as RapidOCR wants them."""
    settings = repository(size, "rec") / "inference.yml"
    entries = settings.read_text().partition("character_dict:\n")[2].split("\n")
    path = bench.work / f"{size}.txt"
    path.write_text("".join(entry[5:-1].replace("''", "'") + "\n" for entry in entries if entry))
    return path


def recognizer(bench: Bench, size: str) -> Path:
    """The same graph with each HardSwish spelt out, since RapidOCRLite lacks that operator."""
    model = onnx.load(repository(size, "rec") / "inference.onnx")
    for index, node in reversed(list(enumerate(model.graph.node))):
        if node.op_type == "HardSwish":
            gate = f"{node.output[0]}.gate"
            sigmoid = onnx.helper.make_node(
                "HardSigmoid", node.input, [gate], alpha=1 / 6, beta=0.5
            )
            node.op_type = "Mul"
            node.input.append(gate)
            model.graph.node.insert(index, sigmoid)
    path = bench.work / f"{size}.onnx"
    onnx.save(model, path)
    return path


def peer(bench: Bench, name: str, size: str, pages: Sequence[Path]) -> Contender:
    """A process a core, which is each peer's fastest way; or all the cores for a lone page."""
    wanted = name in REQUIREMENTS and bench.only in name
    python = environment(name, *REQUIREMENTS[name]) if wanted else Path(sys.executable)
    count = min(len(CORES), len(pages))
    threads = 1 if name == "tesseract" else len(CORES) // count
    start: list[str | Path] = [python, ROOT / "bench/peers/read_pages.py", name, size, str(threads)]
    commands = [[*start, *pages[share::count]] for share in range(count)]
    files = {
        "DETECTOR": repository(size, "det") / "inference.onnx",
        "RECOGNIZER": recognizer(bench, size),
        "DICTIONARY": dictionary(bench, size),
    }
    return Contender(name, commands, {key: str(path) for key, path in files.items()})


def report(bench: Bench, results: Sequence[Result], folders: Sequence[Path]) -> None:
    """Prints speed, memory and each folder's scores."""
    rows = []
    for result in results:
        row, read = timing(result, len(images(*folders))), result.rows()
        for folder in folders:
            scores = bench.score("ocr", folder, read)
            row[f"{folder.name} F1"] = scores["word_f1"]
            if "cer" in scores:
                row["CER"] = scores["cer"]
            if scores.get("box_f1"):  # The other PP-OCR peers run faster without word boxes.
                row["box F1"] = scores["box_f1"]
        rows.append(row)
    table(rows)

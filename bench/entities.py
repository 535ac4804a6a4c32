"""The pages and contenders that the jobs on text share."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import tomllib

from bench.harness import CORES, OCTAVO, ROOT, Bench, Contender, Result, environment, timing

PAGE_CHARACTERS = 3000
# WNUT's labels as the nearest of CoNLL's, which the default model gives.
LABELS = {
    "person": "PER",
    "location": "LOC",
    "corporation": "ORG",
    "group": "ORG",
    "product": "MISC",
    "creative-work": "MISC",
}

Page = dict[str, Any]


def peers_python() -> Path:
    groups = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]
    return environment("entities", *groups["parity"])


def pages_of(bench: Bench, name: str, characters: int = PAGE_CHARACTERS) -> list[Page]:
    """A set's sentences, one a line, gathered into pages."""
    pages: list[Page] = []
    with bench.corpus(f"ner/{name}.jsonl").open(encoding="utf-8") as lines:
        for sentence in map(json.loads, lines):
            if not pages or len(pages[-1]["text"]) > characters:
                pages.append({"text": "", "entities": []})
            page, shift = pages[-1], len(pages[-1]["text"])
            page["text"] += sentence["text"] + "\n"
            for entity in sentence["entities"]:
                label = LABELS.get(entity["label"], entity["label"])
                place = {edge: entity[edge] + shift for edge in ("start", "end")}
                page["entities"].append({**place, "label": label})
    return pages


def write_rows(bench: Bench, rows: Sequence[Any]) -> Path:
    path = bench.work / f"{len(list(bench.work.iterdir()))}.json"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def texts(bench: Bench, pages: Sequence[Page], share: slice) -> Path:
    rows = [{"number": number, "text": page["text"]} for number, page in enumerate(pages)]
    return write_rows(bench, rows[share])


def octavo(bench: Bench, name: str, pages: Sequence[Page], stage: str, **options: Any) -> Contender:
    pipeline = write_rows(bench, [[{"type": stage, "options": options}]])
    rows = texts(bench, pages, slice(None))
    return Contender(name, [[OCTAVO, "run", pipeline, "--rows", rows, "--format", "jsonl"]])


def peer(bench: Bench, name: str, pages: Sequence[Page], kind: str, **options: Any) -> Contender:
    """A process a core; or all the cores for a lone page."""
    count = min(len(CORES), len(pages))
    settings = json.dumps({**options, "threads": len(CORES) // count})
    start: list[str | Path] = [peers_python(), "-m", "bench.peers.read_texts", kind, settings]
    shares = [texts(bench, pages, slice(first, None, count)) for first in range(count)]
    return Contender(name, [[*start, share] for share in shares], {"PYTHONPATH": str(ROOT)})


def race(
    bench: Bench, contenders: Callable[[Sequence[Page]], list[Contender]], texts: Sequence[Page]
) -> list[tuple[dict[str, str], list[Any]]]:
    """Each contender's times for a page's worth of `texts`, and its rows in their order.

    Starting is counted apart. Peers time their own work, and Octavo loses the time of an idle run.
    """
    idle = [one for one in contenders([{"text": "Hello"}]) if one.commands[0][0] == OCTAVO]
    starts = {start.name: start for start in bench.race(idle, rounds=2)}  # One may download.
    pages = round(sum(len(text["text"]) for text in texts) / PAGE_CHARACTERS)
    results = []
    ours = 0.0
    for whole in bench.race(contenders(texts)):
        found = sorted(whole.rows(), key=lambda one: one["number"])
        if start := starts.get(whole.name):
            seconds, cpu = whole.seconds - start.seconds, whole.cpu_seconds - start.cpu_seconds
        else:
            spent = [one["spent"] for one in found if "spent" in one]
            seconds = sum(wall for wall, _ in spent) / len(spent)
            cpu = sum(own for _, own in spent)
        ours = ours or seconds
        row = timing(Result(whole.name, seconds, cpu, whole.peak_mb, ""), pages)
        row |= {"ratio": f"{seconds / ours:.2f}", "start s": f"{whole.seconds - seconds:.1f}"}
        results.append((row, found))
    return results

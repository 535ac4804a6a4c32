"""Runs one peer on texts, and prints rows as `octavo run --format jsonl` does.

Usage: python -m bench.peers.read_texts PEER SETTINGS ROWS   It runs in the peers' environment.
Peers get whole lines, packed into chunks with no overlap or padding: their cheapest way.
The first row has `spent`: the seconds and CPU seconds that all took, once the peer was warm.
"""

import importlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Finder = Callable[[str], list[dict[str, Any]]]
Reader = Callable[[list[str]], list[dict[str, Any]]]


def chunks(text: str, cost: Callable[[str], int], limit: int) -> Iterator[str]:
    chunk, spent = "", 0
    for line in text.splitlines(keepends=True):
        price = cost(line)
        if chunk and spent + price > limit:
            yield chunk
            chunk, spent = "", 0
        chunk, spent = chunk + line, spent + price
    yield chunk


def in_chunks(find: Finder, label: str, cost: Callable[[str], int], limit: int) -> Finder:
    def find_all(text: str) -> list[dict[str, Any]]:
        entities, shift = [], 0
        for chunk in chunks(text, cost, limit):
            for entity in find(chunk):
                place = {edge: entity[edge] + shift for edge in ("start", "end")}
                entities.append({**place, "entity_group": entity[label]})
            shift += len(chunk)
        return entities

    return find_all


def transformers(model: str, dtype: str, threads: int) -> Finder:
    importlib.import_module("torch").set_num_threads(threads)
    tag = importlib.import_module("transformers").pipeline(
        "ner", model=model, dtype=dtype, aggregation_strategy="first"
    )
    # The default model tags far worse in chunks that fill its limit of 510.
    return in_chunks(tag, "entity_group", lambda line: len(tag.tokenizer.tokenize(line)), 256)


def gliner(model: str, runtime: str, threads: int, **options: Any) -> Finder:
    """`runtime` is "onnxruntime", or a dtype for PyTorch. Each text must fit in one chunk."""
    load = importlib.import_module("bench.peers.gliner_checkpoints").load
    importlib.import_module("torch").set_num_threads(threads)
    if runtime != "onnxruntime":
        loaded = load(model, dtype=runtime)
    else:
        session = importlib.import_module("onnxruntime").SessionOptions()
        session.intra_op_num_threads = threads
        loaded = load(
            model,
            runtime=runtime,
            runtime_model_file="onnx/model.onnx",
            runtime_options={"session_options": session},
        )
    return in_chunks(lambda text: loaded.predict_entities(text, **options), "label", len, 1500)


def sentence_transformers(model: str, dtype: str, threads: int) -> Reader:
    importlib.import_module("torch").set_num_threads(threads)
    library = importlib.import_module("sentence_transformers")
    loaded = library.SentenceTransformer(model, model_kwargs={"dtype": dtype})
    # On one core, batches of 4 are faster than those of 1 or its default of 32.
    return lambda texts: [
        {"embeddings": {"data": vector.tolist()}} for vector in loaded.encode(texts, batch_size=4)
    ]


def reader(peer: str, settings: dict[str, Any]) -> Reader:
    if peer == "sentence-transformers":
        return sentence_transformers(**settings)
    find = transformers(**settings) if peer == "transformers" else gliner(**settings)
    return lambda texts: [{"ner": {"entities": find(text)}} for text in texts]


def main() -> None:
    read = reader(sys.argv[1], json.loads(sys.argv[2]))
    rows = [json.loads(line) for line in Path(sys.argv[3]).read_text().splitlines()]
    texts = [row.pop("text") for row in rows]
    read(texts[:1])
    wall, cpu = time.perf_counter(), time.process_time()
    columns = read(texts)
    rows[0]["spent"] = [time.perf_counter() - wall, time.process_time() - cpu]
    for row, column in zip(rows, columns, strict=True):
        print(json.dumps(row | column))


if __name__ == "__main__":
    main()

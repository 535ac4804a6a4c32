"""Runs one peer on texts, and prints rows as `octavo run --format jsonl` does.

Usage: python -m bench.peers.read_texts PEER SETTINGS ROWS   It runs in the peers' environment.
Peers get whole lines, packed to their limit with no overlap or padding: their cheapest way.
"""

import importlib
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Finder = Callable[[str], list[dict[str, Any]]]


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
    return in_chunks(tag, "entity_group", lambda line: len(tag.tokenizer.tokenize(line)), 510)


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


def embed(texts: list[str], model: str, dtype: str, threads: int) -> Any:
    importlib.import_module("torch").set_num_threads(threads)
    library = importlib.import_module("sentence_transformers")
    loaded = library.SentenceTransformer(model, model_kwargs={"dtype": dtype})
    return loaded.encode(texts, batch_size=4)  # On one core, faster than 1 or its default of 32.


def main() -> None:
    peer, settings = sys.argv[1], json.loads(sys.argv[2])
    rows = [json.loads(line) for line in Path(sys.argv[3]).read_text().splitlines()]
    texts = [row.pop("text") for row in rows]
    columns: list[dict[str, Any]]
    if peer == "sentence-transformers":
        columns = [{"embeddings": {"data": vector.tolist()}} for vector in embed(texts, **settings)]
    else:
        find = transformers(**settings) if peer == "transformers" else gliner(**settings)
        columns = [{"ner": {"entities": find(text)}} for text in texts]
    for row, column in zip(rows, columns, strict=True):
        print(json.dumps(row | column))


if __name__ == "__main__":
    main()

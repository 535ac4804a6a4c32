"""Scores extracted data against the truth."""

from collections.abc import Mapping
from typing import Any


def calculate_similarity(a: Any, b: Any) -> float:
    """From 0 to 1. Records are scored on the fields that they share, and lists place by place."""
    a, b = _fields(a), _fields(b)
    if a == b:
        return 1.0
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        scores = [calculate_similarity(a[name], b[name]) for name in a if name in b]
        return sum(scores) / max(len(scores), 1)
    if isinstance(a, list) and isinstance(b, list):
        return sum(map(calculate_similarity, a, b)) / max(len(a), len(b))
    if isinstance(a, str) and isinstance(b, str):
        return 1 - _edit_distance(a, b) / max(len(a), len(b))
    if isinstance(a, int | float) and isinstance(b, int | float):
        return max(0.0, 1 - abs(a - b) / max(abs(a), abs(b), 1))
    return 0.0


def _fields(value: Any) -> Any:
    if hasattr(value, "model_dump"):  # Pydantic's.
        return value.model_dump()
    return value.asDict() if hasattr(value, "asDict") else value


def _edit_distance(a: str, b: str) -> int:
    above = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + (x != y)))
        above = row
    return above[-1]

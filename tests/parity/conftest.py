import cmath
import itertools
import json
import math
import subprocess
from pathlib import Path

import pytest

OCTAVO = Path(__file__).parents[2] / "build/bin/octavo"


@pytest.fixture
def run_stage(tmp_path):
    """Gives the rows that one stage makes of some texts."""

    def run(stage, options, texts):
        pipeline = tmp_path / "pipeline.json"
        pipeline.write_text(json.dumps([{"type": stage, "options": options}]))
        rows = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        command = [OCTAVO, "run", pipeline, "--rows", "-", "--format", "jsonl"]
        lines = subprocess.check_output(command, input=rows.encode()).splitlines()
        return [json.loads(line) for line in lines]

    return run


@pytest.fixture
def detect(tmp_path):
    """Gives the boxes that a detector finds on a PIL image."""

    def run(stage, options, picture):
        stages = [
            {"type": "DataToImage"},
            {"type": stage, "options": options | {"outputCol": "it"}},
        ]
        pipeline, file = tmp_path / "pipeline.json", tmp_path / "picture.png"
        pipeline.write_text(json.dumps(stages))
        picture.save(file, compress_level=1)
        row = subprocess.check_output([OCTAVO, "run", pipeline, file, "--format", "jsonl"])
        return json.loads(row)["it"]["bboxes"]

    return run


def corners_of(box):
    centre = complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    turn = cmath.rect(0.5, math.radians(box["angle"]))
    signs = itertools.product((-1, 1), repeat=2)
    return [centre + turn * complex(x * box["width"], y * box["height"]) for x, y in signs]


@pytest.fixture
def same_boxes():
    """Checks Boxes against a library's (label, score, corners), in any order.

    A Box truncates its origin and its size, which can move a corner by 2 pixels each way.
    """

    def check(ours, theirs, score=0.01, pixels=3):
        left = list(ours)
        for label, their_score, corners in theirs:
            matches = [
                box
                for box in left
                if box["text"] == label
                and abs(box["score"] - their_score) <= score
                and all(
                    min(abs(complex(*corner) - it) for it in corners_of(box)) <= pixels
                    for corner in corners
                )
            ]
            assert matches, f"No box is {label} at {their_score} with the corners {corners}."
            left.remove(matches[0])
        assert left == []

    return check

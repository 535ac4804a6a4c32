"""Recomputes the goldens' expected values with the published `scaledp`, and reports differences.

    python3 -m venv /tmp/scaledp
    /tmp/scaledp/bin/pip install -r tests/goldens/requirements.txt
    /tmp/scaledp/bin/python tests/goldens/recompute.py

ScaleDP runs as a black box, with no weights and no network. The exit status is 1 if a value differs
that is not known to have changed between the two versions (see README.md).
"""

import dataclasses
import hashlib
import importlib
import json
import math
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

Json = dict[str, Any]
HERE = Path(__file__).parent

# Stages import these engines, which have no say in any golden and weigh gigabytes.
UNUSED_ENGINES = [
    *("doctr", "doctr.models", "dspy", "google.generativeai", "sentence_transformers"),
    *("torch", "transformers"),
]

# Where the published 0.3.0 differs from the release candidate that the goldens come from.
CHANGED_SINCE = re.compile(
    r"schemas\.EmbeddingsOutput\."
    r"|defaults\.stages\.TextEmbeddings\.exported"
    r"|defaults\.stages\.(Face|Signature|YoloOnnx)Detector\.defaults\.(page|path)Col"
)


def load(module: str, name: str = "") -> Any:
    """A class of ScaleDP's; most are named after their module."""
    return getattr(importlib.import_module(f"scaledp.{module}"), name or module.rpartition(".")[2])


def plain(value: Any) -> Any:
    """`value` as the goldens spell it."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return plain(dataclasses.astuple(value))
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def record(cases: list[Json], function: Callable[[Json], Any]) -> None:
    for case in cases:
        case.pop("expected", None)
        case.pop("raises", None)
        try:
            case["expected"] = plain(function(case))
        except (ValueError, ZeroDivisionError) as error:
            case["raises"] = type(error).__name__


def boxes(rows: list[list[Any]]) -> list[Any]:
    return [load("schemas.Box")(*row) for row in rows]


def box_geometry(golden: Json) -> None:
    box = load("schemas.Box")
    cv2, numpy = map(importlib.import_module, ["cv2", "numpy"])

    def pair(case: Json) -> list[Any]:
        return boxes([case["a"], case["b"]])

    record(
        golden["from_polygon"],
        lambda c: box.from_polygon(c["points"], c["text"], c["score"], c["padding"]),
    )
    for case in golden["from_polygon"]:
        if "min_area_rect" in case:
            centre, size, angle = cv2.minAreaRect(numpy.float32(case["points"]))
            case["min_area_rect"] = [*centre, *size, angle]
    record(golden["scale"], lambda c: box(*c["box"]).scale(c["factor"], c["padding"]))
    record(golden["iou"], lambda c: box.iou(*pair(c)))
    record(golden["merge"], lambda c: box.merge(*pair(c)))
    record(
        golden["is_on_same_line"],
        lambda c: box.is_on_same_line(*pair(c), c["angle_thresh"], c["line_thresh"]),
    )
    record(
        golden["merge_overlapping_boxes"],
        lambda c: box.merge_overlapping_boxes(
            boxes(c["boxes"]), c["iou_threshold"], c["angle_thresh"], c["line_thresh"]
        ),
    )


def formatted_text(golden: Json) -> None:
    formatted = load("models.recognizers.BaseOcr").box_to_formatted_text
    record(golden["get_size"], lambda c: load("utils", "get_size")(list(c["items"])))
    record(golden["cluster"], lambda c: load("utils", "cluster")(list(c["items"]), c["maxgap"]))
    record(golden["synthetic"], lambda c: formatted(boxes(c["boxes"]), c["line_tolerance"]))
    for page in golden["tesseract_pages"]:
        for case in page["results"]:
            case["expected"] = formatted(boxes(page["boxes"]), case["line_tolerance"])


def schemas(golden: Json) -> None:
    for name in golden:
        schema = load(f"schemas.{name}").get_schema()
        golden[name] = {"simple": schema.simpleString(), "schema": schema.jsonValue()}


def defaults(golden: Json) -> None:
    for name in golden["enums"]:
        golden["enums"][name] = plain(dict(load("enums", name).__members__))
    for name, entry in golden["stages"].items():
        stage_type = load(entry["module"].removeprefix("scaledp."))
        with mock.patch.object(stage_type, "get_model", create=True):
            stage = stage_type()
        values = {p.name: plain(stage.getOrDefault(p)) for p in stage.params if stage.isDefined(p)}
        prose = {key: values.pop(key) for key in entry["prose_defaults"]}
        entry.update(
            defaults=values,
            exported=name in importlib.import_module("scaledp").__all__,
            prose_defaults={
                key: {"length": len(text), "sha256": hashlib.sha256(text.encode()).hexdigest()}
                for key, text in prose.items()
            },
            types={p.name: p.typeConverter.__name__.removeprefix("to") for p in stage.params},
            without_default=[p.name for p in stage.params if not stage.isDefined(p)],
        )


@contextmanager
def watching(owner: Any, name: str) -> Iterator[SimpleNamespace]:
    """Notes the arguments and the result of a method's last call."""
    seen = SimpleNamespace(args=None, result=None)
    original = getattr(owner, name)

    def method(*args: Any, **kwargs: Any) -> Any:
        seen.args = plain([*args, *kwargs.values()])
        result = original(*args, **kwargs)
        seen.result = plain(result)
        return result

    with mock.patch.object(owner, name, method):
        yield seen


def db(golden: Json) -> None:
    numpy, pillow = map(importlib.import_module, ["numpy", "PIL.Image"])
    session = mock.MagicMock()  # Stands in for the network.
    session.get_inputs.return_value = [SimpleNamespace(name="x", shape=[1, 3, 1280, 1280])]
    with mock.patch("onnxruntime.InferenceSession", return_value=session):
        stage = load("models.detectors.DBNetOnnxDetector")(model=__file__)

    def detect(image: Any, probabilities: Any, only_rotated: bool = False) -> Any:
        session.run.return_value = [probabilities.astype("float32")[None, None] / 255]
        params = json.loads(stage.get_params()) | {"onlyRotated": only_rotated}
        return plain(stage.call_detector([(image, "memory")], params)[0].bboxes)

    steps = load("models.detectors.paddle_onnx.db_postprocess", "DBPostProcess")
    detector = load("models.detectors.paddle_onnx.predict_det", "DBNetTextDetector")

    def postprocess(case: Json) -> Json:
        image = pillow.new("RGB", (case["source_width"], case["source_height"]))
        probabilities = numpy.asarray(pillow.open(HERE / case["map"]))
        with (
            watching(steps, "boxes_from_bitmap") as found,
            watching(detector, "filter_tag_det_res") as filtered,
            watching(load("schemas.Box"), "merge_overlapping_boxes") as merge,
        ):
            final = detect(image, probabilities)
        return {
            "ratio": found.args[-1],
            "quads": found.result[0],
            "quad_scores": found.result[1],
            "filtered_quads": filtered.result,
            "boxes_before_merge": merge.args[0],
            "boxes": final,
            "boxes_only_rotated": detect(image, probabilities, only_rotated=True),
        }

    record(golden["postprocess"], postprocess)

    mean, deviation = golden["parameters"]["mean"], golden["parameters"]["std"]
    for case in golden["preprocess"]:
        with watching(steps, "boxes_from_bitmap") as found:
            detect(pillow.open(HERE / case["image"]), numpy.zeros((1280, 1280)))
        call = session.run.call_args
        tensor = (call.kwargs.get("input_feed") or call.args[1])["x"]
        pixels = numpy.rint((tensor[0].transpose(1, 2, 0) * deviation + mean) * 255).astype("uint8")
        case["expected"] = {
            "shape": list(tensor.shape),
            "ratio": found.args[-1],
            "resized_bgr_sha256": hashlib.sha256(pixels.tobytes()).hexdigest(),
            "channel_means": tensor.mean(axis=(0, 2, 3), dtype="float64").tolist(),
            "samples": [
                [y, x, *tensor[0, :, y, x].tolist()] for y, x, *_ in case["expected"]["samples"]
            ],
        }


def differences(recorded: Any, computed: Any, where: str) -> Iterator[str]:
    if isinstance(recorded, dict) and isinstance(computed, dict):
        for key in recorded | computed:
            pair = recorded.get(key, "(absent)"), computed.get(key, "(absent)")
            yield from differences(*pair, f"{where}.{key}")
    elif (
        isinstance(recorded, list) and isinstance(computed, list) and len(recorded) == len(computed)
    ):
        for index, (one, other) in enumerate(zip(recorded, computed, strict=True)):
            yield from differences(one, other, f"{where}[{index}]")
    elif recorded != computed and not (
        isinstance(recorded, float)
        and isinstance(computed, float)
        and math.isclose(recorded, computed, abs_tol=1e-6)
    ):
        yield f"{where}: recorded {recorded!r:.100}, computed {computed!r:.100}"


def main() -> int:
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_OFFLINE="1")
    sys.modules.update({name: mock.MagicMock() for name in UNUSED_ENGINES})
    files = {
        "box": box_geometry,
        "formatted_text": formatted_text,
        "schemas": schemas,
        "defaults": defaults,
        "db": db,
    }
    total = 0
    for name, recompute in files.items():
        text = (HERE / f"{name}.json").read_text(encoding="utf-8")
        computed = json.loads(text)
        recompute(computed)
        found = list(differences(json.loads(text), computed, name))
        new = [line for line in found if not CHANGED_SINCE.match(line)]
        known = [f"(known) {line}" for line in found if line not in new]
        print(f"{name}.json: {len(found)} differences", *new, *known, sep="\n  ")
        total += len(new)
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())

"""docTR's detectors, and its default pair of models for OCR."""

import os
from pathlib import Path
from typing import Any

from doctr import models
from doctr.models.detection.fast import FAST, reparameterize

from .._core import OctavoError
from ..records import Image
from . import Found, Lines, upright


def _network(task: Any, architecture: str, weights: str, offline: bool) -> Any:
    if architecture not in task.zoo.ARCHS:
        raise OctavoError(f'docTR has no "{architecture}". It has {", ".join(task.zoo.ARCHS)}.')
    network = getattr(task, architecture)(pretrained=False, pretrained_backbone=False)
    source = network.cfg["url"]
    if offline and not weights:
        # docTR has no offline mode, so this is where it would have put the download.
        cache = os.environ.get("DOCTR_CACHE_DIR", Path.home() / ".cache/doctr")
        source = Path(cache, "models", source.rpartition("/")[2].partition("&")[0])
        if not source.is_file():
            raise OctavoError(f"{source} is missing, and HF_HUB_OFFLINE forbids a download.")
    # An absolute path is never taken for a URL.
    network.from_pretrained(os.path.abspath(weights) if weights else os.fspath(source))
    return reparameterize(network) if isinstance(network, FAST) else network


def _in_pixels(points: Any, page: Image) -> list[tuple[float, float]]:
    return [(float(x) * page.width, float(y) * page.height) for x, y in points]


class Detector:
    def __init__(
        self, architecture: str, weights: str, upright: bool, device: str, offline: bool
    ) -> None:
        network = _network(models.detection, architecture, weights, offline)
        self._predict = models.detection_predictor(network, assume_straight_pages=upright)
        self._predict.to(device)

    def __call__(self, page: Image, threshold: float) -> Lines:
        self._predict.model.postprocessor.box_thresh = threshold
        (found,) = self._predict([page.to_numpy()])
        # A word is two corners and a score, or if rotated, four points and then (0, score).
        return [
            [
                Found(upright(_in_pixels((word[:2], word[2:4]), page)), "", float(word[4]))
                if word.ndim == 1
                else Found(_in_pixels(word[:4], page), "", float(word[4, 1]))
                for word in found["words"]
            ]
        ]


class Reader:
    def __init__(self, detector: str, recognizer: str, device: str, offline: bool) -> None:
        self._predict = models.ocr_predictor(
            _network(models.detection, "fast_base", detector, offline),
            _network(models.recognition, "crnn_vgg16_bn", recognizer, offline),
        ).to(device)

    def __call__(self, page: Image) -> Lines:
        (read,) = self._predict([page.to_numpy()]).pages
        return [
            [
                Found(upright(_in_pixels(w["geometry"], page)), w["value"], w["confidence"])
                for w in line["words"]
            ]
            for block in read.export()["blocks"]
            for line in block["lines"]
        ]

"""YoloDetector agrees with Ultralytics on the same ONNX file. docs/objects.md has the command."""

import os
from importlib.metadata import distribution

import pytest

pytestmark = pytest.mark.slow

SIDE = 160


@pytest.fixture(scope="module")
def ultralytics(tmp_path_factory):
    """By default it reports usage, probes the network and installs packages."""
    folder = str(tmp_path_factory.mktemp("settings"))
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=folder)
    library = pytest.importorskip("ultralytics")
    library.settings.update({"sync": False})
    return library


def photograph(name):
    from PIL import Image

    return Image.open(distribution("ultralytics").locate_file(f"ultralytics/assets/{name}.jpg"))


def seeded(ultralytics, architecture, picture, size):
    """Fresh weights give one answer everywhere, until the layers are scaled to a real picture."""
    import numpy
    import torch
    from PIL import ImageOps

    torch.manual_seed(7)
    yolo = ultralytics.YOLO(f"{architecture}.yaml")
    for layer in yolo.model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1
            torch.nn.init.constant_(layer.weight, 0.3)
    for layer in yolo.model.model[-1].modules():
        if isinstance(layer, torch.nn.Conv2d) and layer.bias is not None:
            torch.nn.init.normal_(layer.weight, std=0.2)
            torch.nn.init.constant_(layer.bias, 1 if layer.out_channels == 4 else -1)
    bordered = ImageOps.pad(picture, size[::-1], color=(114, 114, 114))
    pixels = torch.tensor(numpy.array(bordered)).permute(2, 0, 1)
    with torch.no_grad():
        yolo.model.train()(pixels[None] / 255)
    yolo.model.eval()
    return yolo


def expected_boxes(result):
    """Each label and score, with the corners. What lies off the picture is no box of Octavo's."""
    height, width = result.orig_shape
    found = result.boxes if result.obb is None else result.obb
    for i, (left, top, right, bottom) in enumerate(found.xyxy.tolist()):
        if min(right, width) - max(left, 0) < 1 or min(bottom, height) - max(top, 0) < 1:
            continue
        if result.obb is not None and found.xywhr[i, 2:4].min() <= 0:  # Seeded weights give these.
            continue
        upright = [(left, top), (right, top), (right, bottom), (left, bottom)]
        corners = upright if result.obb is None else found.xyxyxyxy[i].tolist()
        yield result.names[int(found.cls[i])], float(found.conf[i]), corners


@pytest.mark.parametrize(
    ("architecture", "export"),
    [
        ("yolov8n", {}),
        ("yolov8n", {"dynamic": True}),
        ("yolov8n", {"nms": True}),
        ("yolov8n", {"imgsz": (128, SIDE)}),
        ("yolov10n", {"nms": False}),
        ("yolo11n-obb", {}),
        ("yolo11n-obb", {"nms": True}),
        ("yolo11n-pose", {}),
        ("yolo11n-seg", {}),
        ("yolo26n", {"nms": False}),
        ("yolo26n-obb", {"nms": False}),
    ],
    ids=str,
)
def test_seeded(architecture, export, ultralytics, detect, same_boxes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # It fits as it is, since seeded weights magnify a level of difference in resizing.
    picture = photograph("zidane").resize((SIDE, 91))
    export = {"imgsz": (SIDE, SIDE), "simplify": False, **export}
    file = seeded(ultralytics, architecture, picture, export["imgsz"]).export(
        format="onnx", **export
    )
    reference = ultralytics.YOLO(file)

    def predict(threshold):
        return reference(picture, conf=threshold, imgsz=export["imgsz"])[0]

    scores = [score for _, score, _ in expected_boxes(predict(0.01))][:60]
    threshold = (scores[-1] + scores[-2]) / 2
    theirs = list(expected_boxes(predict(threshold)))
    assert len(theirs) >= 10
    ours = detect("YoloDetector", {"model": str(file), "scoreThreshold": threshold}, picture)
    same_boxes(ours, theirs, score=1e-4)


@pytest.mark.parametrize("name", ["zidane", "bus"])
def test_trained(name, ultralytics, detect, same_boxes):
    """A YOLOv8n from a package, two of whose classes are faces."""
    file = str(distribution("nudenet").locate_file("nudenet/320n.onnx"))
    picture = photograph(name)
    theirs = list(expected_boxes(ultralytics.YOLO(file)(picture, conf=0.3, imgsz=640)[0]))
    assert any(label.startswith("FACE") for label, _, _ in theirs)
    options = {"model": file, "scoreThreshold": 0.3, "imageSize": 640}
    same_boxes(detect("YoloDetector", options, picture), theirs)

import dataclasses
import io
import json
import pickle
from copy import copy as shallow_copy
from copy import deepcopy

import numpy as np
import PIL.Image
import pytest

from octavo import (
    Box,
    DataToImage,
    Document,
    DocumentDelta,
    Image,
    OctavoError,
    PipelineModel,
    TesseractOcr,
)
from samples import PAGES, ROOT, picture


def golden(name):
    return json.loads((ROOT / "tests/goldens" / name).read_text())


def test_box_methods_agree_with_scaledp():
    cases = golden("box.json")
    for case in cases["scale"]:
        assert Box(*case["box"]).scale(case["factor"], case["padding"]) == Box(*case["expected"])
    wide = [c for c in cases["from_polygon"] if c["kind"] == "axis_wide" and not c["sensitive"]]
    assert wide
    for case in wide:
        box = Box.from_polygon(case["points"], case["text"], case["score"], case["padding"])
        assert box == Box(*case["expected"])


def test_box_geometry():
    a, b = Box.from_bbox([0, 0, 30, 10], label="a"), Box("b", 0.5, 10, 0, 30, 10)
    assert Box.iou(a, b) == 0.5
    assert Box.is_on_same_line(a, b) and not a.is_rotated()
    assert Box.merge_overlapping_boxes([a, b]) == [Box.merge(a, b)]
    assert Box.merge(a, b).bbox(1) == [-1, -1, 41, 11]


def test_formatted_text():
    boxes = [Box("world", 1, 100, 52, 50, 10), Box("Hello", 1, 20, 50, 50, 10)]
    assert TesseractOcr.box_to_formatted_text(boxes) == "\n  Hello   world"


def test_merging_documents_hides_no_failure():
    merged = Document(text="a", exception="lost").merge(Document("p", "b"))
    assert merged == Document("p", "b\na", exception="lost")


def test_pixels_go_in_and_out():
    pixels = np.random.default_rng(1).integers(0, 256, (5, 14, 3), np.uint8)[:, ::2]
    image = Image.from_numpy(pixels, "p", resolution=150)
    for copy in (image, pickle.loads(pickle.dumps(image)), image.to_webp()):
        assert (copy.path, copy.width, copy.height, copy.resolution) == ("p", 7, 5, 150)
        assert np.array_equal(copy.to_numpy(), pixels)
    assert np.array_equal(image.to_cv2(), pixels[:, :, ::-1])
    assert np.array_equal(PIL.Image.open(image.to_io_stream()), pixels)
    assert np.array_equal(Image.from_pil(image.to_pil()).to_numpy(), pixels)
    with pytest.raises(ValueError, match="uint8"):
        Image.from_numpy(np.zeros((4, 4)))
    with pytest.raises(OctavoError, match="why"):
        Image(exception="why").to_pil()


def test_a_pil_image_is_read_as_a_viewer_shows_it():
    assert Image.from_pil(PIL.Image.new("RGBA", (2, 2))).to_numpy().min() == 255
    assert Image.from_pil(PIL.Image.new("I;16", (2, 2), 0x8080)).to_numpy().max() == 128
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    file = io.BytesIO()
    PIL.Image.new("L", (8, 4)).save(file, "JPEG", exif=exif)
    assert Image.from_pil(PIL.Image.open(file)).width == 4


def test_pictures_are_inputs():
    page = picture(PAGES[0])
    inputs = [page, np.asarray(page), Image.from_pil(page), np.zeros((9, 9))]
    for stages in ([TesseractOcr()], [DataToImage(), TesseractOcr()]):
        *good, bad = PipelineModel(stages).transform(inputs)
        assert [row["text"].text for row in good] == [PAGES[0]] * 3
        assert "uint8" in bad["text"].exception


def test_similarity():
    from octavo.metrics import calculate_similarity

    a = {"name": "kitten", "total": 8, "items": ["x"], "only": 1}
    b = {"name": "sitting", "total": 10, "items": ["x", "y"]}
    assert calculate_similarity(a, b) == pytest.approx((4 / 7 + 0.8 + 0.5) / 3)


def test_a_documents_boxes_are_the_same_whenever_they_are_first_asked_for():
    boxes = [Box(f"w{n}", 0.5, 9000 * n, -n, 30, 10, 1.5) for n in range(5)]

    def delta(document):
        return DocumentDelta().transform({"document": Document(), "merged": document})[0]["delta"]

    def read():
        return delta(Document(bboxes=boxes))

    assert type(read().bboxes) is list
    for copied in (shallow_copy, deepcopy, dataclasses.replace):
        assert copied(read()).bboxes == boxes
    assert pickle.loads(pickle.dumps(read())) == read()
    assert delta(read()).bboxes == boxes

    edited = read()
    del edited.bboxes[2:]
    edited.bboxes[0].x = 7.4
    assert delta(edited).bboxes == [dataclasses.replace(boxes[0], x=7), boxes[1]]

"""The stages of the optional extras, around a stand-in for EasyOCR.

tests/parity/test_extras_agree.py runs the real libraries.
"""

import pickle
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import octavo
from octavo import Box, ConfigError, Document, EasyOcr, Image, PipelineModel

PAGE = {"image": Image.from_numpy(np.full((100, 200, 3), 255, np.uint8))}


@pytest.fixture
def readers(monkeypatch):
    """The arguments of each Reader that is made. It finds the lower phrase first."""
    made = []

    def readtext(pixels):
        unit = len(pixels) / 10
        return [
            (np.array([[1, 6], [9, 6], [9, 8], [1, 8]]) * unit, "Ann Lee", 0.25),
            (np.array([[1, 1], [5, 1], [5, 3], [1, 3]]) * unit, "Dear", 0.75),
            (np.array([[6, 1], [7, 1], [7, 3], [6, 3]]) * unit, " ", 0.75),
        ]

    def reader(languages, **options):
        made.append({"languages": languages, **options})
        return SimpleNamespace(readtext=readtext)

    monkeypatch.setitem(sys.modules, "easyocr", SimpleNamespace(Reader=reader))
    yield made
    sys.modules.pop("octavo._extras.easyocr", None)
    octavo.release_models()


def read(stage, **columns):
    return stage.transform([PAGE | columns])[0]["text"]


def test_boxes_are_in_the_images_pixels_and_nothing_doubtful_is_lost(readers):
    text = read(EasyOcr(scaleFactor=2))
    assert text.text == "Ann Lee\nDear"
    assert text.bboxes == [Box("Ann Lee", 0.25, 10, 60, 80, 20), Box("Dear", 0.75, 10, 10, 40, 20)]
    assert read(EasyOcr(scoreThreshold=0.5)).text == "Dear"
    assert read(EasyOcr(keepFormatting=True)).text.split() == ["Dear", "Ann", "Lee"]


def test_a_model_loads_once_and_only_when_needed(readers):
    known = Document(text="x", bboxes=[Box("x")])
    assert read(EasyOcr(bypassCol="layer"), layer=known).text == "x" and not readers
    EasyOcr().transform([PAGE] * 5, threads=3)
    read(EasyOcr(lang=["English"], scaleFactor=2))
    read(EasyOcr(lang=["chi_sim", "eng"], device=1))
    assert [(r["languages"], r["gpu"]) for r in readers] == [
        (["en"], "cpu"),
        (["ch_sim", "en"], "cuda:1"),
    ]


def test_nothing_is_downloaded_offline_or_into_the_users_folder(readers, monkeypatch):
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    read(EasyOcr())
    read(EasyOcr(model="mine"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    read(EasyOcr(lang=["fr"]))
    assert [reader["download_enabled"] for reader in readers] == [True, False, False]


@pytest.mark.parametrize(
    ("name", "extra"),
    [
        ("EasyOcr", "easyocr"),
        ("CraftTextDetector", "easyocr"),
        ("DocTROcr", "doctr"),
        ("DocTRTextDetector", "doctr"),
        ("FastTextDetector", "doctr"),
        ("SuryaOcr", "surya"),
        ("DSPyExtractor", "dspy"),
    ],
)
def test_without_its_library_a_stage_is_saved_but_names_its_extra(name, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, extra, None)
    options = {"schema": "{}"} if extra == "dspy" else {}
    pipeline = PipelineModel([getattr(octavo, name)(outputCol="out", **options)])
    loaded = PipelineModel.from_json(pickle.loads(pickle.dumps(pipeline)).to_json())
    (row,) = loaded.transform([PAGE | {"text": Document(text="x")}])
    assert row["out"].exception.startswith(f"{name}: ")
    assert f'extra "{extra}"' in row["out"].exception


def test_what_a_library_cannot_do_is_refused():
    with pytest.raises(ConfigError, match="use EasyOcr"):
        octavo.DocTROcr(lang=["rus"])
    with pytest.raises(ConfigError, match="link refiner"):
        octavo.CraftTextDetector(withRefiner=True)

"""The classes that come from the registry, and those that users write."""

import inspect
import json
import pickle
from collections.abc import Iterator

import pytest

import octavo
from octavo import (
    PSM,
    ConfigError,
    Document,
    Entity,
    ImageType,
    NerOutput,
    OctavoError,
    PdfDataToImage,
    PipelineModel,
    Stage,
    TesseractOcr,
)
from samples import ROOT, Shout, run_script

GOLDEN = json.loads((ROOT / "tests/goldens/defaults.json").read_text())


@pytest.mark.parametrize("name", sorted(GOLDEN["stages"].keys() & set(octavo.__all__)))
def test_takes_every_keyword_of_scaledp_and_has_its_accessors(name):
    cls = getattr(octavo, name)
    for param in GOLDEN["stages"][name]["defaults"]:
        assert param in inspect.signature(cls).parameters
        assert hasattr(cls, f"get{param[0].upper()}{param[1:]}")


def test_enums_equal_scaledps():
    for name, members in GOLDEN["enums"].items():
        assert {k: v.value for k, v in getattr(octavo, name).__members__.items()} == members


def test_setters_chain_and_check():
    stage = TesseractOcr(psm=PSM.SINGLE_BLOCK).setLang(("eng", "fra")).setNumPartitions(4)
    assert (stage.getPsm(), stage.lang, stage.getKeepInputData()) == (6, ["eng", "fra"], False)
    with pytest.raises(ConfigError, match="psm must be at most"):
        stage.setPsm(99)
    assert stage.psm == 6
    assert PdfDataToImage(imageType=ImageType.WEBP).getImageType() == "webp"
    with pytest.raises(ValueError, match='Did you mean "resolution"'):
        PdfDataToImage(resolutoin=300)
    with pytest.raises(ConfigError, match="resolution: Octavo cannot read a Python object"):
        PdfDataToImage(resolution=object())


def test_ner_tells_of_its_default_once():
    script = """
import warnings
from octavo import *
with warnings.catch_warnings(record=True) as said:
    warnings.simplefilter("always")
    Ner(model="x/y")
    assert not said
    Ner(), Ner()
print(*[warning.message for warning in said], sep="\\n")
"""
    (line,) = run_script(script).splitlines()
    assert "dslim/bert-base-NER" in line and "biomedical" in line


def test_import_is_light_and_spares_pils_image():
    run_script("""
import sys
Image = "mine"
from octavo import *
assert Image == "mine"
heavy = {"pyspark", "pandas", "numpy", "pyarrow", "PIL", "onnxruntime", "pypdfium2"}
assert not heavy & sys.modules.keys(), heavy & sys.modules.keys()
import pandas
assert pandas.DataFrame.show_ner
""")


def test_pipelines_pickle_and_survive_json():
    pipeline = PipelineModel([PdfDataToImage(resolution=150), TesseractOcr().setSettings(id="o")])
    assert pickle.loads(pickle.dumps(pipeline)).to_json() == pipeline.to_json()
    assert PipelineModel.from_json(pipeline.to_json()).to_json() == pipeline.to_json()
    # A file takes ScaleDP-TS's defaults.
    (ocr,) = PipelineModel.from_json('[{"type": "TesseractOcr"}]').stages
    assert ocr.getKeepInputData()


def test_a_python_stage_has_checked_parameters_and_its_failures_are_rows():
    rows = Shout().setMarks(2).transform([{"text": "a"}, {"text": "bad"}, {"text": "c"}], threads=3)
    assert [rows[0]["shout"], rows[2]["shout"]] == ["A!!", "C!!"]
    assert rows[1]["shout"]["exception"] == "Shout: KeyError: 'bad'"
    with pytest.raises(ConfigError, match="marks must be a number"):
        Shout(marks="two")
    with pytest.raises(OctavoError, match="KeyError"):
        Shout(propagateError=True).transform({"text": "bad"})


def test_a_python_stage_may_emit_several_rows_and_offsets_count_code_points():
    class Last(Stage):
        outputCol = "ner"

        def apply(self, text: Document) -> NerOutput:
            start = text.text.rindex(" ") + 1
            return NerOutput(entities=[Entity("X", 1, text.text[start:], start, len(text.text))])

    class Slices(Stage):
        def apply(self, ner: NerOutput, text: str) -> Iterator[str]:
            yield text[: ner.entities[0].start]
            yield text[ner.entities[0].start : ner.entities[0].end]

    rows = PipelineModel([Last(), Slices()]).transform({"text": "é😀 Zoë", "path": "p"})
    assert [row["slices"] for row in rows] == ["é😀 ", "Zoë"]
    assert rows[0]["ner"] == NerOutput("p", [Entity("X", 1, "Zoë", 3, 6)])


def test_a_python_stage_must_say_what_it_reads():
    with pytest.raises(TypeError, match="Annotate `text` of Vague"):

        class Vague(Stage):
            def apply(self, text) -> str: ...


def test_conditions():
    stage = Shout().setSettings(when={"all": [{"path": "meta.loud", "eq": True}]})
    rows = [{"text": "a", "meta": {"loud": loud}, "shout": "old"} for loud in (True, False)]
    assert [row["shout"] for row in stage.transform(rows)] == ["A!", "old"]

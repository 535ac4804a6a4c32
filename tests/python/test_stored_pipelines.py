"""Pipelines that an earlier release saved."""

import json
import pickle

import pytest

from octavo import PipelineModel
from samples import ROOT

RELEASES = sorted(path.parent for path in ROOT.glob("tests/stored/*/pipeline.json"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def assert_whole(pipeline, stored):
    """Every setting and option is as it was. A stage may since have gained options."""
    for now, then in zip(json.loads(pipeline.to_json()), stored, strict=True):
        options = {name: now["options"][name] for name in then["options"]}
        assert now | {"options": options} == then


def descriptors(release, name="pipeline.json"):
    return json.loads((release / name).read_text())


def test_pipeline_files(release):
    for stored in [descriptors(release), *descriptors(release, "built_ins.json").values()]:
        assert_whole(PipelineModel.from_json(json.dumps(stored)), stored)


def test_a_pickle(release):
    assert_whole(pickle.loads((release / "pipeline.pickle").read_bytes()), descriptors(release))


@pytest.mark.usefixtures("spark")
def test_a_spark_ml_model(release):
    assert_whole(PipelineModel.load(str(release / "spark")), descriptors(release))

"""The check that includes point one way can fail."""

import runpy
from pathlib import Path

import pytest

faults = runpy.run_path(str(Path(__file__).parents[1] / "scripts/layers.py"))["faults"]


@pytest.mark.parametrize(
    ("file", "header", "complaint"),
    [
        ("src/stages/a.cpp", '"text/lines.hpp"', ""),
        ("src/text/a.cpp", "<vector>", ""),
        ("cli/a.cpp", '"native/hub.hpp"', ""),
        ("src/text/a.cpp", '"stages/paddle.hpp"', "a layer above"),
        ("src/text/a.cpp", "<pipeline/step.hpp>", "a layer above"),
        ("src/text/a.cpp", '"../native/hub.hpp"', "a layer above"),
        ("src/text/a.cpp", '"octavo/pipeline.hpp"', "a layer above"),
        ("src/geometry/a.cpp", '"imaging/warp.hpp"', "a layer above"),
        ("src/ports/a.hpp", '"pdf/page.hpp"', "a layer above"),
        ("src/stages/a.cpp", '"native/hub.hpp"', "a layer above"),
        ("src/native/a.cpp", '"../../cli/run.hpp"', "a front end"),
        ("python/src/a.cpp", '"../../cli/run.hpp"', "a front end"),
        ("include/octavo/spec.hpp", '"base/fail.hpp"', "not installed"),
        ("src/new/a.cpp", "<vector>", "in no layer"),
    ],
)
def test_an_include(file, header, complaint):
    found = list(faults(file, f"#include {header}\n".encode()))
    assert [complaint in fault for fault in found] == [True] * bool(complaint)

"""The package as users install it: in a new environment, away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from samples import ROOT, run_script

MAIN_JOB = """
import importlib.util, pathlib, sys
from octavo import *
pipeline = PipelineModel(stages=[
    PdfDataToImage(resolution=300),
    TesseractOcr(inputCol="image", outputCol="text", keepFormatting=True),
    Ner(inputCol="text", outputCol="ner"),
])
print([entity.word for entity in pipeline.transform(sys.argv[1])[0]["ner"].entities])
assert not any(map(importlib.util.find_spec, ["pyspark", "pandas", "numpy", "onnxruntime"]))
loaded = [line.split()[-1] for line in open("/proc/self/maps")]
ours = [file for file in loaded if "liboctavo" in file or "libonnxruntime" in file]
assert ours and all(file.startswith(sys.prefix) for file in ours), ours
"""

ENV = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **{"env": ENV, **options})
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def installed(folder, *requirements):
    """The Python of a new environment."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    python = folder / "bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", *requirements)
    return python


def check_main_job(python, folder):
    words = run_script(MAIN_JOB, folder / "a.pdf", python=python, cwd=folder, env=ENV)
    assert words == "['Helena Marsh', 'Paris']\n"
    stages = '[{"type": "PdfToImage"}, {"type": "TesseractOcr"}]'
    (python.parent / "job.json").write_text(stages)
    job = ["run", python.parent / "job.json", folder / "a.pdf", "--format", "jsonl"]
    rows = run(python.with_name("octavo"), *job).splitlines()
    assert json.loads(rows[1])["text"]["text"] == "Daniel Okafor went to Berlin"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built in this environment, where ccache has every object from the checkout's build."""
    out = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "-w", out, ROOT)
    (file,) = out.glob("*.whl")
    return file


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    return installed(tmp_path_factory.mktemp("environment"), wheel)


def test_the_wheel_runs_the_main_job(wheel, python, folder):
    check_main_job(python, folder)
    names = zipfile.ZipFile(wheel).namelist()
    assert "octavo/lib/onnxruntime/LICENSE" in names
    assert {name.split("/")[0].split("-")[0] for name in names} == {"octavo"}


def test_the_stubs_type_check_a_users_program(python, tmp_path):
    (tmp_path / "program.py").write_text("""
from octavo import *
words: list[str] = [box.text for box in Document(bboxes=[Box(x=1)]).bboxes]
count: int = len(NerOutput().entities[0].boxes)
ocr: TesseractOcr = TesseractOcr(psm=PSM.AUTO).setLang(["eng"])
PdfDataToImage(resolutoin=300)  # type: ignore[call-arg]
Box(x="1")  # type: ignore[arg-type]
""")
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", python]
    run(*mypy, "program.py", cwd=tmp_path)


@pytest.mark.slow
def test_pip_installs_from_git(folder, tmp_path):
    check_main_job(installed(tmp_path, f"git+file://{ROOT}"), folder)


@pytest.mark.slow
def test_on_spark_3(wheel, tmp_path):
    python = installed(
        tmp_path, f"{wheel}[spark]", "pyspark==3.5.*", "pandas<3", "pytest", "pillow"
    )
    tests = ["tests/python/test_spark.py", "tests/python/test_docs.py"]
    run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests, cwd=ROOT)

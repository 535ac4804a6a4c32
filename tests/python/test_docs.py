"""Each page's examples run in order, as one program."""

import re

import pytest

from samples import ROOT


def run_examples(page, monkeypatch, **given):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    assert examples
    namespace = {"__name__": "__main__", **given}
    for example in examples:
        exec(compile(example, page, "exec"), namespace)
    return namespace


def test_python(monkeypatch, capsys):
    run_examples("python.md", monkeypatch)
    assert "[Daniel Okafor](PER)" in capsys.readouterr().out


def test_writing_a_stage(monkeypatch):
    run_examples("writing-a-stage.md", monkeypatch)


def test_readme(monkeypatch):
    assert run_examples("../README.md", monkeypatch, df="examples/letter.pdf")["result"]


@pytest.mark.usefixtures("spark")
def test_spark(monkeypatch, capsys):
    run_examples("spark.md", monkeypatch)
    assert "entity_group" in capsys.readouterr().out

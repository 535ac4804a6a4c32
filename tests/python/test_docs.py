"""Each page's examples run in order, as one program."""

import re

import pytest

from samples import ROOT


def run_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    assert examples
    namespace = {"__name__": "__main__"}
    for example in examples:
        exec(compile(example, page, "exec"), namespace)


def test_python(monkeypatch, capsys):
    run_examples("python.md", monkeypatch)
    assert "[Daniel Okafor](PER)" in capsys.readouterr().out


@pytest.mark.usefixtures("spark")
def test_spark(monkeypatch, capsys):
    run_examples("spark.md", monkeypatch)
    assert "entity_group" in capsys.readouterr().out

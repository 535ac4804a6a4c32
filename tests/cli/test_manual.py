"""The manual's links lead somewhere, and its shell, JSON and C++ examples work.

Python's and Spark's run in tests/python/test_docs.py, and JavaScript's in tests/js/site.test.mjs.
Those that ask a language model run in tests/llm.
"""

import json
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# These would download a model that no other test needs, or ask a server, so are only wired.
NEEDS_MORE = re.compile(r"\.model=|llm|extract", re.IGNORECASE)


def examples(language):
    blocks = (block for page in PAGES for block in BLOCK.findall(page.read_text(encoding="utf-8")))
    found = [code for kind, code in blocks if kind == language]
    assert found
    return found


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target).lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings}


def test_the_readme_names_every_page():
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name}" not in prose(PAGES[0])] == []


def commands():
    lines = "".join(examples("sh")).replace("\\\n", " ").splitlines()
    words = (shlex.split(line, comments=True) for line in lines if line.startswith("octavo "))
    return sorted({tuple(it[1:]) for it in words if it[1] != "builder"})


@pytest.mark.parametrize("command", commands(), ids=" ".join)
def test_command(octavo, command):
    wired_only = NEEDS_MORE.search(" ".join(command))
    for before, word in pairwise(command):
        if before == "run" and word.endswith(".json"):
            octavo.pipeline("PdfToImage", "TesseractOcr", name=word)
        elif before != "-o" and re.search(r"(/|\.(pdf|png|jpg|tif))$", word) and not wired_only:
            octavo.scan(word + "a.pdf" if word.endswith("/") else word, "Write to ann@example.com")
    done = octavo(*command, status=1 if wired_only else 0)
    if wired_only:
        assert "No page was read" in done.stderr
    elif "-o" in command:
        assert (octavo.folder / command[command.index("-o") + 1]).exists()
    else:
        assert done.stdout


def pipelines():
    """A lone stage is put after a reader."""
    for example in map(json.loads, examples("json")):
        if isinstance(example, list):
            yield example
        elif str(example.get("type", " "))[0].isupper():
            yield [{"type": "PdfToImage"}, {"type": "ReadPage"}, example]


@pytest.mark.parametrize("stages", list(pipelines()), ids=lambda stages: stages[-1]["type"])
def test_pipeline_is_soundly_wired(octavo, stages):
    done = octavo("run", octavo.pipeline(*stages), "missing.pdf", status=1)
    assert "Cannot read missing.pdf" in done.stderr


def test_cpp(octavo):
    build = octavo.program.parents[1]
    flags = ["-std=c++20", f"-I{ROOT}/include", f"-I{build}/generated/include"]
    flags += [f"-L{build}/lib", f"-Wl,-rpath,{build}/lib", "-loctavo"]

    def output(number, code):
        program = octavo.folder / str(number)
        compiler = ["c++", "-xc++", "-", "-o", program, *flags]
        subprocess.run(compiler, input=code, text=True, check=True)
        return subprocess.check_output([program], cwd=ROOT, text=True)

    codes = examples("cpp")
    with ThreadPoolExecutor(2) as pool:
        printed = "".join(pool.map(output, range(len(codes)), codes))
    assert "PER Daniel Okafor\n" in printed
    assert "Cannot read missing.pdf" in printed

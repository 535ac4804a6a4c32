"""examples/embed_folder.py does what it says."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from octavo import TextEmbeddings
from samples import PAGES, ROOT, write_blank_pdf


def test_embed_folder(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "scans")
    shutil.copy(ROOT / "examples/letter.pdf", tmp_path)
    write_blank_pdf(tmp_path / "blank.pdf", 1)
    command = [sys.executable, ROOT / "examples/embed_folder.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)

    assert done.returncode == 1
    assert "b.pdf, page 1: PdfToImage: " in done.stderr
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    letter = [line["chunk"] for line in lines if Path(line["path"]).name == "letter.pdf"]
    assert len(letter) > 1
    assert all(len(chunk) <= 500 for chunk in letter)
    assert [line["chunk"] for line in lines[len(letter) :]] == PAGES

    vectors = np.array([line["embedding"] for line in lines])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    (asked,) = TextEmbeddings().transform([{"text": "Who travelled to Germany?"}])
    best = lines[np.argmax(vectors @ asked["embeddings"].data)]
    assert (Path(best["path"]).name, best["page"]) == ("a.pdf", 1)

"""Runs under strace, as a user would: ONNX Runtime keeps quiet of its own accord if CI is set."""

import os
import socket
import subprocess
import sys

import pytest

IN_PYTHON = """
import sys, octavo
rows = octavo.PipelineModel.from_json(open(sys.argv[1]).read()).transform(sys.argv[2])
print([entity.word for row in rows for entity in row["ner"].entities])
"""


def traced(octavo, command, **settings):
    """Runs a command, and returns its output, and the sockets and files that it opened."""
    kept = ("HOME", "PATH", "HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME", "OCTAVO_MODELS")
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    environment["PYTHONPATH"] = str(octavo.program.parents[1] / "python")
    log = octavo.folder / "calls"
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket,connect,openat", "-o", log]
    done = subprocess.run(
        [*trace, *command], env=environment | settings, capture_output=True, text=True, check=False
    )
    return done, log.read_text()


@pytest.mark.parametrize("front_end", ["shell", "python"])
def test_a_run_with_cached_models_opens_no_connection(octavo, front_end):
    """PDFium, Tesseract, PP-OCR, and a model from the hub's cache on ONNX Runtime."""
    pipeline = octavo.folder / octavo.pipeline(
        "PdfToImage",
        {"type": "PaddleTextRecognizer", "options": {"outputCol": "paddle"}},
        {"type": "TesseractOcr", "options": {"outputCol": "text"}},
        {"type": "Ner", "options": {"inputCol": "text", "quantize": False}},
    )
    scan = octavo.scan("scan.pdf", "Anna went to Paris")
    octavo("run", pipeline, scan)  # Fills the cache.
    if front_end == "shell":
        command = [octavo.program, "run", pipeline, scan]
    else:
        command = [sys.executable, "-c", IN_PYTHON, pipeline, scan]
    done, calls = traced(octavo, command)
    assert done.returncode == 0, done.stderr
    assert "Paris" in done.stdout
    for engine in ("libpdfium.so", "libtesseract.so", "libonnxruntime.so"):
        assert engine in calls
    assert "AF_INET" not in calls


def test_the_trace_shows_a_download(octavo):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        port = refusing.getsockname()[1]
        empty = {"HF_HUB_CACHE": str(octavo.folder), "HF_ENDPOINT": f"http://127.0.0.1:{port}"}
        _, calls = traced(octavo, [octavo.program, "entities", octavo.letter], **empty)
    assert f"AF_INET, sin_port=htons({port})" in calls

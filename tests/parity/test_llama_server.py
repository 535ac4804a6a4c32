"""The language-model stages against llama.cpp's own server, with SmolLM2-135M-Instruct.

So small a model shows that requests and replies are right, and nothing of a real one's accuracy.
"""

import json
import os
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest

from octavo import LLMExtractor, LLMNer, LLMOcr

pytestmark = pytest.mark.slow

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "octavo"
KEY = "a-key-for-this-test-alone"
TEXT = "Ann Lee paid 42 euros."
SCHEMA = {
    "type": "object",
    "properties": {"name": {"type": "string", "maxLength": 20}, "euros": {"type": "integer"}},
    "required": ["name", "euros"],
    "additionalProperties": False,
}


@pytest.fixture(scope="module")
def server():
    """The options that point a stage at it. `./dev test models` installs it and its model."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    [model] = (CACHE / "smollm2").rglob("*.gguf")
    command = [CACHE / "llama.cpp/bin/llama-server", "--model", model, "--api-key", KEY]
    command += ["--host", "127.0.0.1", "--port", str(port), "--offline", "--log-disable"]
    command += ["--ctx-size", "1024", "--parallel", "2", "--threads", "1"]
    with subprocess.Popen(command) as process:
        try:
            while not is_ready(f"http://127.0.0.1:{port}/health"):
                assert process.poll() is None
                time.sleep(0.2)
            base = f"http://127.0.0.1:{port}/v1"
            yield {"apiBase": base, "apiKey": KEY, "temperature": 0, "maxTokens": 120, "delay": 0}
        finally:
            process.kill()


def is_ready(url):
    try:
        return urllib.request.urlopen(url).status == 200
    except OSError:
        return False


def extract(server, texts=(TEXT,), **options):
    stage = LLMExtractor(**server | {"schema": SCHEMA, "schemaByPrompt": False} | options)
    return [row["data"] for row in stage.transform([{"text": text} for text in texts], threads=1)]


def test_structured_output(server):
    results = extract(server, [TEXT, "Tom Ford paid 7 euros."])
    assert [data.exception for data in results] == ["", ""]
    assert [json.loads(data.data) for data in results] == [
        {"name": "Ann Lee", "euros": 42},
        {"name": "Tom Ford", "euros": 7},
    ]


def entities(server, **options):
    [row] = LLMNer(tags=["PERSON"], **server, **options).transform({"text": TEXT})
    assert row["ner"].exception == ""
    return [(found.word, found.start, found.end) for found in row["ner"].entities]


def test_only_entities_that_are_in_the_text_are_kept(server):
    """This model makes them up, and names a real one only if it is dictated."""
    assert all(TEXT[start:end] == word for word, start, end in entities(server))
    dictated = 'Repeat this: {"entities": [{"word": "Ann Lee", "entity_group": "PERSON"}]}'
    assert entities(server, prompt=dictated, systemPrompt="") == [("Ann Lee", 0, 7)]


def test_a_reply_that_is_cut_off(server):
    assert "cut off" in extract(server, maxTokens=3)[0].exception


def test_a_text_past_the_context(server):
    assert "too long for the model" in extract(server, [TEXT * 200])[0].exception


def test_a_wrong_key(server):
    failure = extract(server, apiKey="the-wrong-key-altogether")[0].exception
    assert "status 401" in failure and "wrong-key" not in failure


def test_an_image_for_a_model_without_eyes(server):
    import PIL.Image

    [row] = LLMOcr(**server).transform({"image": PIL.Image.new("L", (8, 8))})
    assert "image input is not supported" in row["text"].exception

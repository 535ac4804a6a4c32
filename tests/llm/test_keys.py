"""Where a key goes, and where it never does."""

import copy
import json
import pickle
import subprocess
from pathlib import Path

import pytest

from chat_server import Response, completion, error
from octavo import ConfigError, GeminiVisualExtractor, Image, LLMNer, PipelineModel

OCTAVO = Path(__file__).parents[2] / "build/bin/octavo"
KEY = "sk-Zq81mXw4Lr07TbN5vYc3Hd92"
TEXT = {"text": "Ann"}


def shell(folder, content, *arguments):
    (folder / "pipeline.json").write_text(content)
    command = [OCTAVO, "run", "pipeline.json", "--rows", "-", *arguments]
    done = subprocess.run(
        command, cwd=folder, input=json.dumps(TEXT), capture_output=True, text=True
    )
    return done.stdout + done.stderr


def file_for(server, **options):
    return json.dumps([{"type": "LLMNer", "options": {"apiBase": server.url, **options}}])


def test_the_environments_key_goes_only_where_the_user_points(server, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "\n")
    server.answers = [error(401)]
    file = file_for(server)

    assert "only a pipeline file names" in shell(tmp_path, file)
    shell(tmp_path, file, "--set", "LLMNer.model=other")
    loaded = PipelineModel.from_json(file)
    loaded.stages[0].setModel("other")
    loaded.copy().transform(TEXT)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "2")
    loaded.transform(TEXT)
    assert [request.key for request in server.requests] == [None] * 4

    server.requests.clear()
    shell(tmp_path, file, "--set", f"LLMNer.apiBase={server.url}")
    loaded.stages[0].setApiBase(server.url).transform(TEXT)
    LLMNer(apiBase=server.url).transform(TEXT)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/")
    shell(tmp_path, file)
    LLMNer().transform(TEXT)
    assert [(r.key, r.path) for r in server.requests] == [(KEY, "/v1/chat/completions")] * 5


def test_each_company_gets_its_own_key(server, monkeypatch):
    import numpy as np

    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("GEMINI_API_KEY", "google's")
    image = Image.from_numpy(np.zeros((4, 4), "uint8"))
    GeminiVisualExtractor(schema={"type": "object"}, apiBase=server.url).transform({"image": image})
    assert server.requests[0].key == "google's"


@pytest.mark.parametrize(
    "echo",
    [
        error(401, f"Incorrect API key provided: {KEY}."),
        error(401, f"Incorrect API key provided: {KEY[:6]}******{KEY[-4:]}."),
        error(400, f"Bad token {KEY[:12]}..."),
        Response(f"{'x' * 490} authorization=Bearer%20{KEY}", 500),
        completion(None, refusal=KEY),
        completion({KEY: 1, "entities": []}),
    ],
)
def test_an_echoed_key_reaches_no_row_log_or_job_folder(server, tmp_path, echo):
    server.answers = [echo]
    log = shell(
        tmp_path, file_for(server, apiKey=KEY, maxRetry=1), "-o", "job", "--format", "jsonl"
    )
    written = "".join(f.read_text() for f in (tmp_path / "job").rglob("*") if f.is_file())
    assert server.requests[0].key == KEY and "[key]" in log and "[key]" in written
    assert KEY[:6] not in log + written and KEY[-4:] not in log


@pytest.mark.parametrize(
    ("content", "arguments"),
    [
        ([{"options": {"apiKey": KEY}}], []),
        ([[{"type": "LLMNer", "options": {"apiKey": KEY}}]], []),
        ([{"type": "LLMNer", "options": [{"apiKey": KEY}]}], []),
        ([{"type": "LLMNer", "options": {"apiKey": [KEY]}}], []),
        (f'[{{"type": "LLMNer", "options": {{"apiKey": "{KEY}"; "delay": 1}}}}]', []),
        ([], ["--set", f"apiKey={KEY}"]),
    ],
)
def test_a_mistake_in_a_pipeline_does_not_print_its_key(server, tmp_path, content, arguments):
    log = shell(tmp_path, content if isinstance(content, str) else json.dumps(content), *arguments)
    assert log and KEY not in log


def test_a_copy_keeps_its_key_and_a_pickle_has_none(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-server")
    pipeline = PipelineModel([LLMNer(apiBase=server.url, apiKey=KEY)])
    pickled = pickle.dumps(pipeline)
    assert KEY.encode() not in pickled
    for other in (pipeline.copy(), copy.deepcopy(pipeline), pickle.loads(pickled)):
        other.transform(TEXT)
    assert [request.key for request in server.requests] == [KEY, KEY, None]


def test_nothing_shown_or_saved_holds_a_key(server):
    pipeline = PipelineModel([LLMNer(apiBase=server.url, apiKey=KEY)])
    shown = repr(pipeline) + pipeline.to_json() + pipeline.stages[0].explainParams()
    assert server.url in shown and KEY not in shown
    for base in (server.url.replace("//", f"//me:{KEY}@"), f"{server.url}?key={KEY}", KEY):
        with pytest.raises(ConfigError, match="no password or query") as refusal:
            LLMNer(apiBase=base)
        assert KEY not in str(refusal.value)

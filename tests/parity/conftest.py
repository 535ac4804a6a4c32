import json
import subprocess
from pathlib import Path

import pytest

OCTAVO = Path(__file__).parents[2] / "build/bin/octavo"


@pytest.fixture
def run_stage(tmp_path):
    """Gives the rows that one stage makes of some texts."""

    def run(stage, options, texts):
        pipeline = tmp_path / "pipeline.json"
        pipeline.write_text(json.dumps([{"type": stage, "options": options}]))
        rows = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        command = [OCTAVO, "run", pipeline, "--rows", "-", "--format", "jsonl"]
        lines = subprocess.check_output(command, input=rows.encode()).splitlines()
        return [json.loads(line) for line in lines]

    return run

"""Rows and job folders that an earlier release wrote."""

import json
import shutil
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parents[1].glob("stored/*/job.json"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def test_rows_pass_whole_and_give_the_same_entities_again(octavo, release):
    stored = [json.loads(line) for line in (release / "rows.jsonl").read_bytes().splitlines()]
    again = {"type": "RegexNer", "options": {"inputCol": "document", "outputCol": "again"}}
    rows = octavo.rows("run", octavo.pipeline(again), "--rows", release / "rows.jsonl", status=1)
    assert rows == [row | {"again": row["ner"]} for row in stored]


def test_a_job_goes_on_where_it_stopped(octavo, release):
    job = shutil.copytree(release / "job", octavo.folder / "job")
    one, two = (octavo.scan(f"{folder}/a.pdf", "Page") for folder in ("one", "two"))

    # A record names its input and that input's times, which no copy can keep.
    for name, file in {"a.json": one, "a-2.json": two}.items():
        record = json.loads((job / ".octavo" / name).read_text()) | {"source": str(file)}
        if file == one:
            stat = file.stat()
            times = (
                "{}.{:09}".format(*divmod(t, 10**9)) for t in (stat.st_mtime_ns, stat.st_ctime_ns)
            )
            record["version"] = " ".join([str(stat.st_size), *times])
        (job / ".octavo" / name).write_text(json.dumps(record))

    done = octavo("run", release / "job.json", two, one, "-o", job)
    assert sorted(path.name for path in job.glob("*.txt")) == ["a-2.pdf.txt", "a.pdf.txt"]
    assert json.loads((job / ".octavo/a-2.json").read_text())["source"] == str(two)
    assert "ann@example.com" not in (job / "a-2.pdf.txt").read_text(encoding="utf-8")
    # Another version of Octavo reads every input again.
    if octavo("--version").stdout.split() == ["octavo", release.name]:
        assert "1 of 2 files are already done" in done.stderr
        assert (job / "a.pdf.txt").read_bytes() == (release / "job/a.pdf.txt").read_bytes()

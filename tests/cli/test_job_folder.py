import json
import time

from PIL import Image


def files_in(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(str(path) for path in found if path.parts[0] != ".octavo")


def inodes(folder):
    return {name: (folder / name).stat().st_ino for name in files_in(folder)}


def test_images_are_written_as_files(octavo):
    octavo.scan("a.pdf", "One", "Two")
    pipeline = octavo.pipeline({"type": "PdfToImage", "options": {"resolution": 100}})
    octavo("run", pipeline, "a.pdf", "-o", "out", "--format", "jsonl")
    out = octavo.folder / "out"
    assert files_in(out) == ["a.pdf.jsonl", "a.pdf.p0001.image.png", "a.pdf.p0002.image.png"]
    assert Image.open(out / "a.pdf.p0002.image.png").size == (300, 100)

    octavo("run", pipeline, "a.pdf", "-o", "one.jpg", "--pages", "2")
    assert Image.open(octavo.folder / "one.jpg").format == "JPEG"
    assert "Give -o a folder" in octavo("run", pipeline, "a.pdf", "-o", "2.png", status=1).stderr
    assert not (octavo.folder / "2.png").exists()

    octavo.scan("a.pdf", "One")
    octavo("run", pipeline, "a.pdf", "-o", "out", "--format", "jsonl")
    assert files_in(out) == ["a.pdf.jsonl", "a.pdf.p0001.image.png"]


def test_inputs_with_one_name_keep_their_own_files_across_runs(octavo):
    octavo.scan("x/a.png", "From the first")
    octavo.scan("y/a.png", "From the second")
    octavo("ocr", "x/a.png", "-o", "out")
    octavo("ocr", "y/a.png", "x/a.png", "-o", "out")
    out = octavo.folder / "out"
    assert {name: (out / name).read_text() for name in files_in(out)} == {
        "a.png.txt": "From the first\n",
        "a-2.png.txt": "From the second\n",
    }


def test_a_second_run_redoes_only_what_changed_or_failed(octavo):
    for name in "abc":
        octavo.scan(f"in/{name}.png", "Old text")
    (octavo.folder / "in/d.png").write_text("Broken")
    out = octavo.folder / "in/out"

    def redone(*options):
        before = inodes(out)
        octavo("ocr", "in", "-o", "in/out", *options, status=1)
        return [name[0] for name, inode in inodes(out).items() if inode != before.get(name)]

    assert redone() == ["a", "b", "c", "d"]
    assert redone() == ["d"]
    octavo.scan("in/a.png", "New text")
    (out / "b.png.txt").write_text("")
    assert redone() == ["a", "b", "d"]
    assert (out / "a.png.txt").read_text() == "New text\n"
    assert redone("--set", "PdfToImage.resolution=200") == ["a", "b", "c", "d"]


def test_a_killed_job_goes_on_with_nothing_lost_or_doubled(octavo):
    for number in range(40):
        octavo.scan(f"in/{number:02}.pdf", *(f"File {number} page {page}" for page in range(3)))
    out = octavo.folder / "out"
    arguments = ["ocr", "in", "-o", "out", "--format", "jsonl", "--threads", "1"]
    job = octavo.start(*arguments)
    while job.poll() is None and not (out / ".octavo/02.json").exists():
        time.sleep(0.001)
    job.kill()
    job.wait()
    survivors = inodes(out)
    assert 3 <= len(survivors) < 40

    assert "already done" in octavo(*arguments).stderr
    assert inodes(out)["00.pdf.jsonl"] == survivors["00.pdf.jsonl"]
    lines = [line for name in files_in(out) for line in (out / name).read_text().splitlines()]
    assert [json.loads(line) for line in lines] == octavo.rows("ocr", "in")
    assert not list(out.rglob(".octavo-*"))


def test_the_results_of_an_input_that_is_gone_stay(octavo):
    source = octavo.scan("a.png", "Only copy")
    pipeline = octavo.pipeline("PdfToImage", "SingleImageToPdf", "PdfAssembler")
    octavo("run", pipeline, "a.png", "-o", "out")
    made = {file: file.read_bytes() for file in (octavo.folder / "out").glob("a.*")}
    assert octavo.folder / "out/a.png.pdf" in made
    source.unlink()
    assert "No such file" in octavo("run", pipeline, "a.png", "-o", "out", status=1).stderr
    assert {file: file.read_bytes() for file in made} == made


def test_the_longest_names_are_written_and_kept_apart(octavo):
    names = [octavo.scan("書" * 83 + f"{number}.png", "Long").name for number in (1, 2)]
    octavo("run", octavo.pipeline("PdfToImage"), *names, "-o", "out")
    written = sorted(file.name for file in (octavo.folder / "out").glob("*.png"))
    assert written == ["書" * 66 + f"{repeat}.p0001.image.png" for repeat in ("-2", "")]

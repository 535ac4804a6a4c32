import json
import subprocess
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).parents[2]


class Shell:
    """Runs the built `octavo` in a folder of its own."""

    program = ROOT / "build/bin/octavo"
    letter = ROOT / "examples/letter.pdf"

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        options = {"capture_output": True, "encoding": "utf-8", **options}
        done = subprocess.run([self.program, *arguments], cwd=self.folder, check=False, **options)
        assert done.returncode == status, done.stderr
        return done

    def rows(self, *arguments, **options):
        lines = self(*arguments, "--format", "jsonl", **options).stdout.split("\n")
        return [json.loads(line) for line in lines if line]

    def start(self, *arguments, **options):
        return subprocess.Popen([self.program, *arguments], cwd=self.folder, **options)

    def pipeline(self, *stages, name="pipeline.json"):
        descriptors = [{"type": stage} if isinstance(stage, str) else stage for stage in stages]
        (self.folder / name).write_text(json.dumps(descriptors))
        return name

    def scan(self, name, *texts):
        """Writes an image or a PDF with one line of text on each page."""
        pages = [Image.new("L", (600, 200), 255) for _ in texts]
        for page, text in zip(pages, texts, strict=True):
            ImageDraw.Draw(page).text((40, 70), text, font=ImageFont.load_default(40))
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        more = {"save_all": True, "append_images": pages[1:]} if pages[1:] else {}
        pages[0].save(path, dpi=(200, 200), **more)
        return path


@pytest.fixture
def octavo(tmp_path):
    return Shell(tmp_path)

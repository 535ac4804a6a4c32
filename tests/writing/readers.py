"""Runs Octavo, and reads what it wrote with programs that share no code with it."""

import html
import io
import json
import os
import re
import subprocess
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]


def octavo(*args, status=0):
    done = subprocess.run([ROOT / "build/bin/octavo", *args], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def rows(*args, status=0):
    lines = octavo(*args, "--format", "jsonl", status=status).stdout.split("\n")
    return [json.loads(line) for line in lines if line]


def output(*command, **options):
    return subprocess.run(command, capture_output=True, check=True, **options).stdout


def text_of(pdf, *options):
    return output("pdftotext", *options, pdf, "-").decode()


def words_of(pdf, dpi=100):
    """Each word of the first page, and its edges in the pixels of `pixels_of`."""
    page = text_of(pdf, "-bbox", "-cropbox", "-l", "1")
    found = re.findall(r'<word xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)<', page)
    return [(html.unescape(w[4]), [float(edge) * dpi / 72 for edge in w[:4]]) for w in found]


def pixels_of(pdf, page=1, dpi=100):
    options = ["-gray", "-cropbox", "-r", str(dpi), "-f", str(page), "-l", str(page)]
    return Image.open(io.BytesIO(output("pdftoppm", *options, pdf)))


def seen_in(image):
    file = io.BytesIO()
    image.save(file, "PPM")
    env = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    return output("tesseract", "-", "-", "--psm", "11", input=file.getvalue(), env=env).decode()


def objects_of(pdf, password=""):
    """The whole file with its streams decoded. qpdf's own check must pass."""
    output("qpdf", f"--password={password}", "--check", pdf)
    return output("qpdf", f"--password={password}", "--qdf", "--decrypt", pdf, "-")


def pictures_of(pdf):
    """The stored bytes of each picture."""
    objects = json.loads(output("qpdf", "--json", "--json-key=pages", pdf))
    numbers = [i["object"].split()[0] for page in objects["pages"] for i in page["images"]]
    return [output("qpdf", f"--show-object={n}", "--raw-stream-data", pdf) for n in numbers]

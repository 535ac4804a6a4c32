"""That removal is real, and that nothing is written in doubt."""

import json

import numpy as np
import pytest
from by_hand import Pdf, lettering, show
from PIL import Image, ImageDraw
from readers import (
    objects_of,
    octavo,
    output,
    pictures_of,
    pixels_of,
    rows,
    seen_in,
    text_of,
)

SECRET = "Quillfeather"
UNSEEN = "Marrowgate"  # On no page, so that no search for a known value would find it.
BY_TERM = ["--labels", "TERM", "--terms", SECRET]
PLACE = "432 0 0 144 72 400 cm /I Do"


def redact(source, *options, status=0):
    result = source.with_name("redacted.pdf")
    (row,) = rows("redact", source, "-o", result, *(options or BY_TERM), status=status)
    return result, row


def assert_gone(pdf, *words, password=""):
    stored = objects_of(pdf, password).lower() + pdf.read_bytes().lower()
    text = text_of(pdf, "-upw", password).lower()
    for word in (word.lower() for word in words):
        assert word not in text
        assert word.encode() not in stored and word.encode("utf-16-be") not in stored


def test_nothing_survives_outside_the_pages(tmp_path):
    pdf, both = Pdf(), f"{SECRET} {UNSEEN}"
    metadata = pdf.stream(f"<x>{both}</x>", "/Type /Metadata /Subtype /XML")
    picture = pdf.picture(lettering("A plain caption"), f"/Metadata {metadata}", comment=both)
    shared = f"/XObject << /I {picture} /Unused {pdf.form(show(both))} >>"
    pdf.page(show(f"Letter for {SECRET} about the lease"), resources=shared)
    notes = [
        f"/Subtype /Text /Rect [300 600 320 620] /F 2 /Contents ({both}) /T ({both})",
        f"/Subtype /Link /Rect [72 690 200 715] /Border [0 0 0] /A << /S /URI /URI ({both}) >>",
        f"/Subtype /Widget /FT /Tx /T (f) /Rect [72 300 200 320] /F 2 /V ({both})",
    ]
    clean = pdf.page(
        f"% {both}\n/Span << /Alt ({both}) >> BDC {show('Nothing private here')} EMC"
        f" q 3 Tr {show(SECRET[::-1], y=200)} Q q {PLACE} Q",
        f"/Annots [{' '.join(pdf.add(f'<< {note} >>') for note in notes)}] /Metadata {metadata}"
        f" /PieceInfo << /X << /Private ({both}) >> >> /Thumb {pdf.picture(lettering(both))}",
        shared,
    )
    attachment = f"<< /Type /Filespec /F (a.txt) /EF << /F {pdf.stream(both)} >> >>"
    bookmark = pdf.add(f"<< /Title ({both}) /Dest [{clean} /Fit] >>")
    pdf.add(f"({both}, as an earlier revision left it)")
    source = pdf.save(
        tmp_path / "in.pdf",
        f"/Metadata {metadata} /Names << /EmbeddedFiles << /Names [(a) {attachment}] >> >>"
        f" /Outlines << /First {bookmark} /Last {bookmark} >>",
        f"/Info {pdf.add(f'<< /Author ({both}) >>')}",
    )
    result, row = redact(source)
    assert_gone(result, SECRET, UNSEEN, SECRET[::-1])
    assert text_of(result).split()[:5] == ["Letter", "for", "about", "the", "lease"]
    assert SECRET not in seen_in(pixels_of(result))
    assert row["report"]["rebuiltPages"] == [0]
    assert pixels_of(result, 2).tobytes() == pixels_of(source, 2).tobytes()
    assert len(pictures_of(result)) == 2


def hiding_places(pdf):
    words = lettering(UNSEEN, UNSEEN)
    picture = f"/XObject << /I {pdf.picture(words)} >>"
    clear = pdf.picture(Image.new("L", words.size, 0))
    layer = pdf.add("<< /Type /OCG /Name (Off) >>")
    return layer, {
        "off the page": (show(UNSEEN, x=-3000), "", ""),
        "outside the crop": (show(UNSEEN, y=50), "/CropBox [0 300 612 792]", ""),
        "cropped picture": (PLACE, "/CropBox [0 600 612 792]", picture),
        "covered picture": (f"q {PLACE} Q 1 g 60 380 480 200 re f", "", picture),
        "clipped picture": (f"0 0 9 9 re W n {PLACE}", "", picture),
        "masked picture": (PLACE, "", f"/XObject << /I {pdf.picture(words, f'/SMask {clear}')} >>"),
        "hidden layer": (f"/OC /L BDC {PLACE} EMC", "", f"{picture} /Properties << /L {layer} >>"),
    }


@pytest.mark.parametrize("place", hiding_places(Pdf())[1])
def test_what_nobody_sees_is_dropped(tmp_path, place):
    pdf = Pdf()
    layer, places = hiding_places(pdf)
    content, keys, resources = places[place]
    pdf.page(show("Nothing private here") + content, keys, resources)
    layers = f"/OCProperties << /OCGs [{layer}] /D << /OFF [{layer}] >> >>"
    result, row = redact(pdf.save(tmp_path / "in.pdf", layers))
    assert row["report"]["rebuiltPages"] == [0]
    assert_gone(result, UNSEEN)
    assert lettering(UNSEEN, UNSEEN).tobytes() not in objects_of(result)
    assert text_of(result).split() == ["Nothing", "private", "here"]


def test_text_under_a_shape_is_examined(tmp_path):
    pdf = Pdf()
    pdf.page(show("Signed") + show(SECRET, y=600) + "60 590 200 30 re f")
    assert_gone(redact(pdf.save(tmp_path / "in.pdf"))[0], SECRET)


def test_every_mention_goes_even_across_a_line_break(tmp_path):
    pdf = Pdf()
    pdf.page(show("Please thank Dr Imogen Quillfeather for her help."))
    pdf.page(show("The file of QUILL-") + show("FEATHER is closed; ask imogen", y=684)
             + show("quillfeather why.", y=668))  # fmt: skip
    result, _ = redact(pdf.save(tmp_path / "in.pdf"), "--threads", "2")
    assert_gone(result, "imogen", "quill", "feather")
    assert "closed" in text_of(result)


def test_a_locked_file_stays_locked(tmp_path):
    pdf = Pdf()
    pdf.page(show(f"For {SECRET} only"))
    locked = tmp_path / "locked.pdf"
    output("qpdf", "--encrypt", "sésame", "owner", "256", "--", pdf.save(tmp_path / "a"), locked)
    result, _ = redact(locked, *BY_TERM, "--password", "sésame")
    assert_gone(result, SECRET, password="sésame")
    assert "locked" in octavo("read", result, status=1).stderr


def test_an_image_loses_its_metadata_too(tmp_path):
    exif = Image.Exif()
    exif[0x013B], exif[0x0112] = UNSEEN, 6
    photo = lettering(f"Parcel for {SECRET} today", "Handle with care").rotate(90, expand=True)
    photo.save(tmp_path / "in.jpg", exif=exif, quality=95)
    assert_gone(redact(tmp_path / "in.jpg")[0], SECRET, UNSEEN)
    assert_gone(redact(tmp_path / "in.jpg", "--labels", "EMAIL")[0], UNSEEN)
    octavo("redact", tmp_path / "in.jpg", "-o", tmp_path / "out.png", *BY_TERM)
    image = Image.open(tmp_path / "out.png")
    assert image.size == (1200, 400) and not image.getexif()
    assert SECRET not in seen_in(image) and "care" in seen_in(image)


def test_the_report_and_the_job_folder_hold_no_source(tmp_path):
    pdf = Pdf()
    pdf.page(show(f"Letter for {SECRET}"))
    _, row = redact(pdf.save(tmp_path / "in.pdf"))
    assert set(row) == {"path", "page", "pdf", "report"}
    (hit,) = row["report"]["redactions"]
    assert (hit["label"], hit["page"], hit["box"]["text"]) == ("TERM", 0, "")
    for options in ([], ["--format", "jsonl"]):
        octavo("redact", tmp_path / "in.pdf", "-o", tmp_path / "job", *BY_TERM, *options)
        for file in (file for file in (tmp_path / "job").rglob("*") if file.is_file()):
            assert SECRET.encode() not in file.read_bytes() and b"Letter" not in file.read_bytes()


def test_the_report_names_pages_with_handwriting(tmp_path):
    scribbled = lettering("Signed below")
    turns = np.linspace(0, 40, 600)
    curve = zip(200 + 14 * turns + 25 * np.cos(turns * 1.7), 270 + 45 * np.sin(turns), strict=True)
    ImageDraw.Draw(scribbled).line(list(curve), width=3)
    pdf = Pdf()
    for image in (lettering("Only print here"), scribbled):
        pdf.page(PLACE, resources=f"/XObject << /I {pdf.picture(image)} >>")
    assert redact(pdf.save(tmp_path / "in.pdf"))[1]["report"]["unreadPages"] == [1]


def test_nothing_is_written_unless_every_page_was_read(tmp_path):
    pdf = Pdf()
    pdf.page(show(SECRET))
    keys = "/Subtype /Image /Width 900 /Height 900 /ColorSpace /DeviceGray /BitsPerComponent 8"
    broken = pdf.stream(b"\xff\xd8 no picture", keys + " /Filter /DCTDecode")
    pdf.page(PLACE, resources=f"/XObject << /I {broken} >>")
    source = pdf.save(tmp_path / "in.pdf")
    for options in ([], ["--pages", "1"]):
        result, row = redact(source, *BY_TERM, *options, status=1)
        assert "Page 2" in row["pdf"]["exception"] and not result.exists()
    assert "-o OUT.pdf" in octavo("redact", source, status=2).stderr
    assert "EMAIL" in octavo("redact", source, "-o", result, "--labels", "EMAL", status=2).stderr


def test_a_pipeline_of_ones_own_may_not_lose_an_entitys_place(tmp_path):
    pdf = Pdf()
    pdf.page(show(f"For {SECRET}"))
    pipeline = [
        {"type": "PdfToImage"},
        {"type": "ReadPage"},
        {"type": "TextToDocument", "options": {"inputCol": "text.text", "outputCol": "bare"}},
        {"type": "RegexNer", "options": {"inputCol": "bare", "terms": [SECRET]}},
        {"type": "Redact"},
    ]
    (tmp_path / "own.json").write_text(json.dumps(pipeline))
    result = tmp_path / "out.pdf"
    done = octavo("run", tmp_path / "own.json", pdf.save(tmp_path / "a"), "-o", result, status=1)
    assert "has no boxes" in done.stderr and SECRET not in done.stderr and not result.exists()


def test_a_comment_does_not_stand_in_for_the_ink_under_it(tmp_path):
    pdf = Pdf()
    note = pdf.add(f"<< /Subtype /Square /Rect [80 500 300 535] /Contents (Who is {SECRET}) >>")
    picture = f"/XObject << /I {pdf.picture(lettering(SECRET, 'Second line'))} >>"
    pdf.page(PLACE, f"/Annots [{note}]", picture)
    result, _ = redact(pdf.save(tmp_path / "in.pdf"))
    assert_gone(result, SECRET, "Who")
    assert SECRET not in seen_in(pixels_of(result, dpi=200))

import json

import numpy as np
import pytest
from by_hand import Pdf, lettering, show
from PIL import Image, ImageDraw, ImageFont
from readers import objects_of, octavo, output, pictures_of, pixels_of, rows, text_of, words_of

LINES = ["Harbour dues are payable monthly", "Late vessels forfeit their berth"]
WORDS = " ".join(LINES).split()


def searchable(source, *options, status=0):
    result = source.with_name(f"{source.stem}-searchable.pdf")
    octavo("searchable", source, "-o", result, *options, status=status)
    return result


def scan(pdf, keys="", turn=0, also=""):
    image = lettering(*LINES).rotate(turn, expand=True)
    width, height = (side * 72 / 200 for side in image.size)
    content = f"q {width} 0 0 {height} 100 150 cm /I Do Q {also}"
    return pdf.page(content, keys, f"/XObject << /I {pdf.picture(image, quality=90)} >>")


def assert_words_cover_the_ink(pdf, dpi=100):
    ink = np.asarray(pixels_of(pdf, dpi=dpi)) < 128
    covered = np.zeros_like(ink)
    words = words_of(pdf, dpi)
    for _, (left, top, right, bottom) in words:
        place = np.s_[round(top) - 1 : round(bottom) + 1, round(left) - 1 : round(right) + 1]
        assert ink[place].mean() > 0.05
        covered[place] = True
    assert sorted(word for word, _ in words) == sorted(WORDS)
    assert (ink & covered).sum() >= 0.98 * ink.sum()


@pytest.mark.parametrize(("rotate", "turn"), [(0, 0), (90, 90), (180, 180), (270, 270), (90, 0)])
def test_words_lie_on_their_ink_however_the_page_is_turned_and_cropped(tmp_path, rotate, turn):
    pdf = Pdf()
    scan(pdf, f"/Rotate {rotate} /CropBox [80 120 560 640]", turn)
    source = pdf.save(tmp_path / "in.pdf")
    result = searchable(source)
    objects_of(result)
    assert_words_cover_the_ink(result)
    assert pixels_of(result).tobytes() == pixels_of(source).tobytes()
    assert pictures_of(result) == pictures_of(source)


def test_text_comes_once_and_the_rest_stays(tmp_path):
    pdf = Pdf()
    link = pdf.add("<< /Subtype /Link /Rect [0 0 9 9] /A << /S /URI /URI (to:pier) >> >>")
    page = scan(pdf, f"/Annots [{link}]", also=show("Stamped copy", y=100))
    scan(pdf, also=f"3 Tr {show('Xqzt wrong old layer', 122, 262)}")
    bookmark = pdf.add(f"<< /Title (Dues) /Dest [{page} /Fit] >>")
    catalog = f"/Outlines << /First {bookmark} /Last {bookmark} /Count 1 >>"
    once = searchable(pdf.save(tmp_path / "in.pdf", catalog))
    for result in (once, searchable(once)):
        assert text_of(result).split() == [*WORDS, "Stamped", "copy", *WORDS]
        assert b"(Dues)" in objects_of(result) and b"(to:pier)" in objects_of(result)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_keeps_its_own_coding_whichever_way_it_lies(tmp_path, orientation):
    undo = {2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}  # By Pillow's numbers for `transpose`.
    image, exif = lettering(*LINES), Image.Exif()
    exif[0x0112] = orientation
    image = image.transpose(undo[orientation]) if orientation > 1 else image
    image.save(tmp_path / "in.jpg", exif=exif, dpi=(200, 200))
    result = searchable(tmp_path / "in.jpg")
    assert pixels_of(result, dpi=200).size == (1200, 400)
    assert_words_cover_the_ink(result)
    assert pictures_of(result)[0][-2000:] == (tmp_path / "in.jpg").read_bytes()[-2000:]


def test_a_page_that_cannot_be_read_is_kept_and_reported(tmp_path):
    pdf = Pdf()
    scan(pdf)
    keys = "/Subtype /Image /Width 900 /Height 900 /ColorSpace /DeviceGray /BitsPerComponent 8"
    broken = pdf.stream(b"\xff\xd8 no picture", keys + " /Filter /DCTDecode")
    pdf.page("500 0 0 500 0 0 cm /I Do", resources=f"/XObject << /I {broken} >>")
    source, result = pdf.save(tmp_path / "in.pdf"), tmp_path / "out.pdf"
    assert "page 2" in octavo("searchable", source, "-o", result, status=1).stderr
    assert text_of(result).split() == WORDS
    assert pictures_of(result) == pictures_of(source)


def test_locks_stay_and_signatures_are_not_broken_unasked(tmp_path):
    pdf = Pdf()
    scan(pdf)
    locked = tmp_path / "locked.pdf"
    output("qpdf", "--encrypt", "key", "owner", "256", "--", pdf.save(tmp_path / "a"), locked)
    result = searchable(locked, "--password", "key")
    assert text_of(result, "-upw", "key").split() == WORDS
    assert "locked" in octavo("read", result, status=1).stderr

    pdf = Pdf()
    field = pdf.add("<< /Subtype /Widget /FT /Sig /T (s) /Rect [0 0 0 0] /V << /Type /Sig >> >>")
    scan(pdf, f"/Annots [{field}]")
    signed = pdf.save(tmp_path / "signed.pdf", f"/AcroForm << /Fields [{field}] >>")
    assert not searchable(signed, status=1).exists()
    assert searchable(signed, "--set", "SearchablePdf.breakSignatures=true").exists()


def test_the_three_stages_of_scaledp_agree_with_any_size_and_resolution(tmp_path):
    pages = [lettering(*LINES), lettering("Second page")]
    pages[0].save(tmp_path / "in.tiff", save_all=True, append_images=pages[1:], dpi=(200, 200))
    pipeline = [
        {"type": "PdfToImage"},
        {"type": "ReadPage"},
        {"type": "SingleImageToPdf"},
        {"type": "PdfAddTextLayer"},
        {"type": "PdfAssembler", "options": {"inputCol": "pdf_with_text"}},
    ]
    (tmp_path / "own.json").write_text(json.dumps(pipeline))
    result = tmp_path / "out.pdf"
    (row,) = rows("run", tmp_path / "own.json", tmp_path / "in.tiff", "-o", result)
    assert (row["assembled_pdf"]["width"], row["assembled_pdf"]["height"]) == (432, 144)
    objects_of(result)
    assert text_of(result).split() == [*WORDS, "Second", "page"]
    assert_words_cover_the_ink(result)


def test_any_script_extracts_as_it_was_written(tmp_path):
    Image.new("L", (1200, 600), 255).save(tmp_path / "in.png")
    lines = ["Привет мир", "東京 大阪", "שלום עולם", "مرحبا بالعالم"]
    boxes = []
    for number, line in enumerate(lines):
        places = (100, 420) if number < 2 else (420, 100)
        size = {"y": 50 + 120 * number, "width": 300, "height": 60, "score": 1, "angle": 0}
        boxes += [{"text": w, "x": x, **size} for w, x in zip(line.split(), places, strict=True)]
    row = {"path": str(tmp_path / "in.png"), "text": {"text": "\n".join(lines), "bboxes": boxes}}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    (tmp_path / "own.json").write_text('[{"type": "PdfToImage"}, {"type": "SearchablePdf"}]')
    octavo(
        "run", tmp_path / "own.json", "--rows", tmp_path / "rows.jsonl", "-o", tmp_path / "o.pdf"
    )
    text = text_of(tmp_path / "o.pdf")
    assert all(line in text for line in lines), text


def test_closely_set_words_stay_apart_for_a_reader_that_goes_by_gaps(tmp_path):
    image = Image.new("L", (1200, 400), 255)
    font, x = ImageFont.truetype("DejaVuSans.ttf", 40), 60
    for word in LINES[0].split():
        ImageDraw.Draw(image).text((x, 50), word, font=font)
        x += font.getlength(word) + 7
    image.save(tmp_path / "in.png", dpi=(200, 200))
    assert text_of(searchable(tmp_path / "in.png"), "-raw").split() == LINES[0].split()

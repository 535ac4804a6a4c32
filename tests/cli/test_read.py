import os
import zlib

import pytest
from PIL import Image, ImageDraw, ImageFont

LINES = [
    "The harbour office opens at seven each morning",
    "and closes when the last ferry has been unloaded.",
    "Visitors must sign the book beside the main door.",
]
NO_MODELS = {**os.environ, "OCTAVO_MODELS": "none", "HF_HUB_CACHE": "none", "HF_HUB_OFFLINE": "1"}


def picture(lines):
    """Three pixels to a point of a 400 by 100 point page, placed as `typed` places them."""
    image = Image.new("L", (1200, 300), 255)
    font = ImageFont.truetype("DejaVuSansMono.ttf", 36)
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((60, 75 + 60 * number), line, font=font, anchor="ls")
    return image


def typed(lines, mode=0, top=75):
    rows = (f"1 0 0 1 20 {top - 20 * n} Tm ({line}) Tj" for n, line in enumerate(lines))
    return f"BT /F 12 Tf {mode} Tr {' '.join(rows)} ET "


SCAN = "q 400 0 0 100 0 0 cm /I Do Q "


def read(octavo, content, image=None, letters=None, **options):
    """The Document of a one-page PDF. `letters` gives the Unicode that its font claims."""

    def stream(entries, data):
        return b"<<%s/Length %d>>stream\n%s\nendstream" % (entries.encode(), len(data), data)

    image = image or picture(LINES)
    pairs = [f"<{code:02x}> <{(letters or int)(code):04x}>" for code in range(33, 127)]
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 100]/Contents 4 0 R"
        b"/Resources<</Font<</F 5 0 R>>/XObject<</I 7 0 R>>>>>>",
        stream("", content.encode()),
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 6 0 R>>",
        stream(
            "", f"begincmap {len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap".encode()
        ),
        stream(
            f"/Subtype/Image/Width {image.width}/Height {image.height}/ColorSpace/DeviceGray"
            "/BitsPerComponent 8/Filter/FlateDecode",
            zlib.compress(image.tobytes()),
        ),
    ]
    pdf, table = b"%PDF-1.7\n", b"xref\n0 8\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(pdf)
        pdf += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    pdf += table + b"trailer<</Size 8/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(pdf)
    (octavo.folder / "a.pdf").write_bytes(pdf)
    (row,) = octavo.rows("read", "a.pdf", **options)
    document = row["text"]
    assert [box["text"] for box in document["bboxes"]] == document["text"].split()
    return document


def summary(document):
    return document["type"], document["text"].split("\n")


def test_a_sound_layer_needs_no_model(octavo):
    assert summary(read(octavo, typed(LINES), env=NO_MODELS)) == ("pdf", LINES)


def test_a_picture_between_typed_lines_is_read_in_its_place(octavo):
    content = SCAN + typed(LINES[:1]) + typed(LINES[2:], top=35)
    assert summary(read(octavo, content, picture(["", LINES[1]]))) == ("pdf+ocr", LINES)


def test_the_layer_survives_a_failure_of_ocr(octavo):
    document = read(octavo, SCAN + typed(["Typed"], top=10), env=NO_MODELS, status=1)
    assert document["text"] == "Typed"
    assert "PP-OCRv6" in document["exception"]


def test_a_stamp_across_a_scan_hides_none_of_it(octavo):
    document = read(
        octavo, SCAN + "1 0 0 rg BT /F 14 Tf 0.94 0.34 -0.34 0.94 150 45 Tm (RECEIVED) Tj ET"
    )
    assert summary(document) == ("pdf+ocr", [*LINES, "RECEIVED"])


@pytest.mark.parametrize(
    ("content", "source"),
    [
        (SCAN + typed(LINES, mode=3), "pdf"),
        (typed(LINES) + SCAN, "pdf"),
        (SCAN + typed(LINES[:2], mode=3), "pdf+ocr"),
        (SCAN + typed([line.replace("e", "c") for line in LINES], mode=3), "ocr"),
        (SCAN + typed(LINES[::-1], mode=3), "ocr"),
    ],
    ids=["sound", "under the scan", "partial", "poor", "unrelated"],
)
def test_a_scan_with_a_layer_gives_each_word_once(octavo, content, source):
    assert summary(read(octavo, content)) == (source, LINES)


@pytest.mark.parametrize(
    "letters",
    [lambda c: c + 1, lambda c: c + 0x4E00, lambda c: c + 0xE000, lambda c: c % 94 + 0xA1],
    ids=["shifted", "ideographs", "private", "latin-1"],
)
def test_a_garbage_layer_is_replaced(octavo, letters):
    assert summary(read(octavo, typed(LINES), letters=letters)) == ("ocr", LINES)


def test_a_word_with_an_unmapped_letter_is_mended(octavo):
    document = read(octavo, typed(LINES), letters=lambda c: 0xE001 if c == ord("V") else c)
    assert summary(document) == ("pdf+ocr", LINES)


def test_codes_that_look_like_garbage_are_kept(octavo):
    codes = ["XKCD7 QWRT9 PLMN4 ZXCV2", "BRTS5 HJKL8 DFGH3 MNBV6"]
    assert summary(read(octavo, typed(codes))) == ("pdf", codes)


@pytest.mark.parametrize("degrees", [4, 90, 180, 267])
def test_a_turned_page_reads_in_order_with_boxes_on_its_own_ink(octavo, degrees):
    page = picture(LINES).rotate(-degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    page.save(octavo.folder / "a.png")
    (row,) = octavo.rows("read", "a.png")
    assert summary(row["text"]) == ("ocr", LINES)
    for box in row["text"]["bboxes"]:
        assert abs((box["angle"] - degrees + 180) % 360 - 180) < 3
        x, y = box["x"] + box["width"] // 2, box["y"] + box["height"] // 2
        assert page.crop((x - 9, y - 9, x + 9, y + 9)).getextrema()[0] < 100


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Уважаемый Иван Петрович, благодарим за письмо", "needs the preset v5-eslav-mobile"),
        ("Αγαπητέ κύριε, σας ευχαριστούμε για την επιστολή", "needs the preset v5-greek-mobile"),
    ],
)
def test_another_script_asks_for_its_own_model(octavo, line, message):
    picture([line]).save(octavo.folder / "a.png")
    offline = {**os.environ, "HF_HUB_CACHE": "none", "HF_HUB_OFFLINE": "1"}
    (row,) = octavo.rows("read", "a.png", status=1, env=offline)
    assert message in row["text"]["exception"]
    assert not row["text"]["text"]

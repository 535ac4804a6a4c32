"""Makes letter.pdf, a scan of a letter in which every name, place and number is invented.

Needs Pillow, NumPy and the DejaVu fonts.
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

DPI = 300
PAGE = (2480, 3508)  # A4
LEFT, RIGHT = 270, 2210
LEADING = 66

SENDER = ["14 Quayside Walk", "Port Ellery, Wexmoor", "+44 20 7946 0321"]
RECIPIENT = ["Ms Helena Marsh", "Thornbury Instruments Ltd", "27 Larkspur Road", "Ashenford"]
BODY = """\
Dear Ms Marsh,

Thank you for your letter about the shipment that was damaged
between Port Ellery and Ashenford on 18 February. Our surveyor,
Daniel Okafor, has now inspected the crates, and has taken a
statement from the driver at Corvane Freight.

I am pleased to say that we accept your claim in full. Within ten
working days we will pay £4,280.50 into the account that you hold
with Aldergate Savings Bank:

        IBAN GB82 WEST 1234 5698 7654 32

If these details have changed, please call Priya Raman in our
Westhollow office on +44 20 7946 0958, or write to her at
priya.raman@example.com before the end of the month.

Yours sincerely,



Thomas Lindqvist
Head of Claims, Harrowgate Mutual Insurance"""


def typeset() -> Image.Image:
    page = Image.new("L", PAGE, 255)
    draw = ImageDraw.Draw(page)
    body = ImageFont.truetype("DejaVuSerif.ttf", 50)
    bold = ImageFont.truetype("DejaVuSerif-Bold.ttf", 50)
    small = ImageFont.truetype("DejaVuSans.ttf", 38)

    def write(lines: list[str], top: int, font: ImageFont.FreeTypeFont = body) -> None:
        for number, line in enumerate(lines):
            draw.text((LEFT, top + number * LEADING), line, font=font, fill=0)

    write(["Harrowgate Mutual Insurance"], 250, ImageFont.truetype("DejaVuSans-Bold.ttf", 84))
    write([", ".join(SENDER[:2]) + ".  Telephone " + SENDER[2]], 380, small)
    draw.line([(LEFT, 470), (RIGHT, 470)], fill=0, width=5)
    write(RECIPIENT, 640)
    write(["12 March 2026"], 1000)
    write(["Your claim, number 58213"], 1170, bold)
    write(BODY.splitlines(), 1320)

    # A signature: loops that drift to the right and die away.
    t = np.linspace(0, 1, 600)
    x = LEFT + 50 + 480 * t + 34 * np.cos(41 * t) * (1.1 - t)
    y = 2610 - 26 * t + (62 * np.sin(41 * t) + 14 * np.sin(17 * t)) * (1 - t) ** 1.5
    draw.line(list(zip(x.tolist(), y.tolist(), strict=True)), fill=40, width=4, joint="curve")
    return page


def scan(page: Image.Image) -> Image.Image:
    """As an office scanner would: a little crooked, rough-edged, dusty at the sides, in one bit."""
    random = np.random.default_rng(1)
    page = page.rotate(-0.35, Image.Resampling.BICUBIC, fillcolor=255)
    light = np.asarray(page.filter(ImageFilter.GaussianBlur(1.0)), dtype=float)
    light += random.normal(0, 16, light.shape)
    for x, y in random.integers(0, PAGE, (60, 2)):
        if not LEFT - 100 < x < RIGHT:
            light[y : y + 2, x : x + 3] = 0
    return Image.fromarray(light > 150)


if __name__ == "__main__":
    scan(typeset()).save(
        Path(__file__).with_name("letter.pdf"),
        resolution=DPI,
        title="Letter",
        creationDate=None,
        modDate=None,
    )

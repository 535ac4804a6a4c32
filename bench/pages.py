"""Makes scanned pages whose text is known: each image with a .txt beside it, as in the corpus."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageFont

DPI = 300
A4 = (2480, 3508)
MARGIN = 200
NAMES = "Zoë José Renée Jürgen François Søren Inés Chloé Björn Małgorzata Tomáš Noël"
NAMES += " Müller García Lefèvre Åberg Núñez Dvořák Côté Schäfer Peña Kovács Sørensen"
Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Style:
    font: str = "DejaVuSerif.ttf"
    points: float = 10
    ink: Colour = (20, 20, 20)
    paper: Colour = (255, 255, 255)
    squeeze: float = 1  # Of the letters' width.
    lines: int = 24
    footnote_points: float = 0  # The size of every eighth line, if it differs.


STYLES = {
    "plain": Style(),
    "six-point": Style("DejaVuSans.ttf", points=6),
    "six-point-serif": Style(points=6),
    "footnotes": Style(points=14, footnote_points=5),
    "faint": Style(ink=(205, 205, 205), paper=(245, 245, 240)),
    "red": Style("DejaVuSans.ttf", ink=(230, 30, 30)),
    "yellow-on-blue": Style("DejaVuSans-Bold.ttf", ink=(250, 230, 60), paper=(20, 40, 140)),
    "condensed": Style("DejaVuSans.ttf", squeeze=0.6),
    "typewriter": Style("DejaVuSansMono.ttf"),
    "large": Style(points=40, lines=10),
}
DENSE = Style(lines=60)


def exact_token(chance: random.Random) -> str:
    """Something that is wrong if one character is: a name, address, amount or account."""
    digits = "".join(chance.choices("0123456789", k=20))
    user = "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=6))
    return chance.choice(
        [
            chance.choice(NAMES.split()),
            f"{user}.{digits[:2]}@example.org",
            f"{chance.choice('$€£')}{chance.randrange(10**7) / 100:,.2f}",
            f"DE{digits}",
        ]
    )


def make_page(path: Path, style: Style, seed: int = 0) -> list[str]:
    """Writes the page, and returns its exact tokens."""
    chance = random.Random(f"{path.stem}{seed}")
    prose = re.findall(r"[A-Za-z]+[,.]?", (Path(__file__).parent.parent / "LICENSE").read_text())
    words = iter((prose * 2)[chance.randrange(len(prose)) :])
    width = round(A4[0] / style.squeeze)
    page = Image.new("RGB", (width, A4[1]), style.paper)
    draw = ImageDraw.Draw(page)
    lines, tokens, y = [], [], float(MARGIN)
    for number in range(style.lines):
        small = style.footnote_points and number % 8 == 7
        size = (style.footnote_points if small else style.points) * DPI / 72
        font = ImageFont.truetype(style.font, size)
        line: list[str] = []
        while True:
            exact = len(line) % 5 == 2
            word = exact_token(chance) if exact else next(words)
            if font.getlength(" ".join([*line, word])) > width - 2 * MARGIN / style.squeeze:
                break
            line.append(word)
            tokens += [word] * exact
        lines.append(" ".join(line))
        draw.text((MARGIN / style.squeeze, y), lines[-1], font=font, fill=style.ink)
        y += 1.25 * size
    page = page.resize(A4, Image.Resampling.BOX).filter(ImageFilter.GaussianBlur(0.7))
    page = page.rotate(chance.uniform(-0.4, 0.4), Image.Resampling.BILINEAR, fillcolor=style.paper)
    grey = len(set(style.ink)) == len(set(style.paper)) == 1
    page.convert("L" if grey else "RGB").save(path, quality=75, dpi=(DPI, DPI))
    path.with_suffix(".txt").write_text("\n".join(lines))
    return tokens

"""Seeded documents with personal data planted in them. The people are Faker's."""

import io
import random
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np
from faker import Faker
from PIL import Image, ImageFilter
from readers import objects_of, output, pixels_of, seen_in, text_of
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

KINDS = ["digital", "scanned", "rotated", "cropped", "form"]
WIDTH, HEIGHT = 612, 792
FONTS = ["Helvetica", "Times-Roman", "Courier", "Helvetica-Bold"]
FILLER = [
    "The committee reviewed the quarterly figures and found nothing that needs further action.",
    "Payment of 1,250.00 is due within 30 days of the invoice dated 14 March 2024.",
    "Our warehouse shipped 412 boxes last month, which is 18% more than planned.",
    "Please keep this letter with your other papers, as a copy may be requested later.",
    "Section 7 of the Service Agreement describes how either party can end it early.",
    "No refund is possible once the equipment has been installed and tested on site.",
    "The Annual General Meeting starts at 10:30 in the main hall on 05/06/2025.",
]
PROSE = [
    "We spoke with {name} about the delay, and {name} has agreed to wait.",
    "The minutes were taken by {name} and can be had from {email} on request.",
    "Present were {name}, {name} and {name}, who all voted for the motion.",
    "The refund went to {iban} after the card {card} was declined twice.",
    "You can reach {name} on {phone} during working hours, or write to {email} instead.",
    "The claimant, born on {birth}, gave {ssn} as proof and lives at {address} today.",
    "Copies go to {NAME} and to {filed} before the end of the week.",
]
FIELDS = [
    ("Name:", "name"),
    ("Emergency contact:", "NAME"),
    ("Reviewer", "filed"),
    ("Date of birth:", "birth"),
    ("Address:", "address"),
    ("Phone:", "phone"),
    ("Email:", "email"),
    ("SSN:", "ssn"),
    ("Card:", "card"),
    ("Passport no:", "passport"),
    ("Account number:", "account"),
]
GROUPS = {"name": "names", "NAME": "names", "filed": "names", "address": "addresses"}


class People:
    def __init__(self, seed, locales):
        self.random = random.Random(seed)
        self.fakers = {locale: Faker(locale) for locale in {*locales, "en_US", "de_DE", "en_GB"}}
        for faker in self.fakers.values():
            faker.seed_instance(seed)
        self.locales = locales
        self.planted = []

    def plant(self, kind):
        value = self.make(kind)
        self.planted.append((GROUPS.get(kind, "numbers"), value))
        return value

    def make(self, kind):
        pick, us = self.random.choice, self.fakers["en_US"]
        if kind in ("name", "NAME", "filed"):
            given, family = self.name()
            forms = {"NAME": f"{given} {family}".upper(), "filed": f"{family.upper()}, {given}"}
            return forms.get(kind, f"{given} {family}")
        if kind == "email":
            return us.free_email()
        if kind == "birth":
            day = date(1940, 1, 1) + timedelta(self.random.randrange(23000))
            return day.strftime(pick(["%m/%d/%Y", "%d.%m.%Y", "%Y-%m-%d", "%B %d, %Y", "%d %b %Y"]))
        if kind == "address":
            return (
                f"{us.street_address()}, {us.city()}, {us.state_abbr(False, False)} {us.zipcode()}"
            )
        if kind in ("passport", "account"):
            return us.bothify(pick(["?#######", "########", "####-#####"]), letters="ACKMX")
        return self.misread(self.number(kind))

    def name(self):
        """One that the standard fonts can print, and that is no word of the text around it."""
        ordinary = " ".join(FILLER + PROSE + [label for label, _ in FIELDS]).lower()
        while True:
            faker = self.fakers[self.random.choice(self.locales)]
            name = faker.first_name(), faker.last_name()
            words = re.findall(r"\w+", " ".join(name).lower())
            if max("".join(name).upper()) <= "ÿ" and not any(w in ordinary for w in words):
                return name

    def number(self, kind):
        pick, us = self.random.choice, self.fakers["en_US"]
        if kind == "phone":
            shapes = ["(%##) %##-####", "%##-%##-####", "%##.%##.####", "+1 %## %## ####"]
            return us.numerify(pick([*shapes, "%##%######", "+44 20 7### ####", "0%## ### ####"]))
        if kind == "ssn":
            return us.ssn().replace("-", pick(["-", "-", " ", ""]))
        if kind == "card":
            digits = us.credit_card_number(pick(["visa16", "mastercard"]))
        else:
            digits = self.fakers[pick(["de_DE", "en_GB"])].iban()
        return pick([" ", " ", ""]).join(re.findall(".{1,4}", digits))

    def misread(self, number):
        """One in four gets another digit, or a letter like it, in one place."""
        if self.random.random() > 0.25:
            return number
        at = self.random.choice([i for i, c in enumerate(number) if c.isdigit()][2:])
        digit = int(number[at])
        wrong = self.random.choice([str((digit + 3) % 10), "OlZEASGTBg"[digit]])
        return number[:at] + wrong + number[at + 1 :]


@dataclass
class Planted:
    values: list
    others: Counter = field(default_factory=Counter)
    turn: int = 0


def write_page(canvas, people, as_form):
    """Returns the text that was written, planted values and all."""
    pick, written = people.random.choice, []
    font = pick(FONTS)
    size = 9 if font == "Courier" else pick([10, 11])
    canvas.setFont(font, size)
    y = HEIGHT - 90

    def put(x, text):
        canvas.drawString(x, y, text)
        written.append(text)

    for label, kind in people.random.sample(FIELDS, 7):
        put(72, label)
        value = people.plant(kind)
        if as_form:
            place = {"x": 190, "y": y - 5, "width": 360, "height": 17}
            canvas.acroForm.textfield(name=kind, value=value, fontSize=10, **place)
            written.append(value)
        else:
            put(190, value)
        y -= 20
    sentences = people.random.sample(PROSE, 5) + FILLER
    people.random.shuffle(sentences)
    text = re.sub(r"\{(\w+)}", lambda kind: people.plant(kind[1]), " ".join(sentences))
    line = []
    for word in [*text.split(), None]:
        if word is None or canvas.stringWidth(" ".join([*line, word])) > 460:
            y -= size * 1.35
            put(72, " ".join(line))
            line = []
        line.append(word)
    y -= 36
    for x, head in zip((72, 260, 400), ("Participant", "Telephone", "Balance"), strict=True):
        put(x, head)
    for kind in ("name", "NAME", "filed"):
        y -= 16
        put(72, people.plant(kind))
        put(260, people.plant("phone"))
        put(400, f"{people.random.uniform(10, 9000):,.2f}")
    y -= 36
    for x in (72, 240, 410):
        put(x, people.plant("name"))
    return " ".join(written)


def scan(pdf, seed, dpi=200, turn=0):
    """Replaces the first page by a noisy, slightly skewed JPEG of it."""
    noise = np.random.default_rng(seed)
    page = pixels_of(pdf, dpi=dpi).rotate(noise.uniform(-1, 1), Image.BICUBIC, fillcolor=255)
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(0.5))) * 0.85 + 25
    pixels = (pixels + noise.normal(0, 5, pixels.shape)).clip(0, 255).astype(np.uint8)
    page, jpeg = Image.fromarray(pixels).rotate(turn, expand=True), io.BytesIO()
    page.save(jpeg, "JPEG", quality=75)
    size = [side * 72 / dpi for side in page.size]
    canvas = Canvas(str(pdf), size)
    canvas.drawImage(ImageReader(jpeg), 0, 0, *size)
    canvas.save()


def plant(pdf, seed, kind, locales=("en_US",)):
    people = People(seed, list(locales))
    crop = [40, 150, 590, 760] if kind == "cropped" else None
    canvas = Canvas(str(pdf), (WIDTH, HEIGHT), cropBox=crop)
    text = write_page(canvas, people, as_form=kind == "form")
    if crop:
        canvas.drawString(72, 60, f"Filed by {people.plant('name')}, {people.plant('ssn')}")
    canvas.setAuthor(people.planted[0][1])
    canvas.bookmarkPage("first")
    canvas.addOutlineEntry(people.planted[1][1], "first")
    canvas.save()
    document = Planted(people.planted)
    if kind == "scanned":
        scan(pdf, seed)
    if kind == "rotated":
        document.turn = (90, 180, 270)[seed % 3]
        if seed % 2:
            scan(pdf, seed, turn=-document.turn)
        else:
            output("qpdf", f"--rotate=+{document.turn}", "--replace-input", pdf)
    for _, value in people.planted:
        text = text.replace(value, " ", 1)
    document.others.update(words_in(text))
    return document


def words_in(text):
    return re.findall(r"\w+", text.lower())


def survives(group, value, text, others):
    """Whether any telling part is left: a word of a name, or six characters of anything else."""
    if group == "names":
        return any(len(w) > 2 and w in words_in(text) for w in words_in(value))
    letters, left, harmless = ("".join(words_in(t)) for t in (value, text, " ".join(others)))
    parts = [letters[i : i + 6] for i in range(len(letters) - 5)]
    return any(part in left and part not in harmless for part in parts)


def read_back(document, redacted):
    """Its text, what its pixels say, and its decoded objects."""
    seen = seen_in(pixels_of(redacted, dpi=200).rotate(document.turn, expand=True))
    return text_of(redacted, "-raw"), seen, objects_of(redacted)


@dataclass
class Score:
    planted: Counter = field(default_factory=Counter)
    left: list = field(default_factory=list)
    others: int = 0
    lost: Counter = field(default_factory=Counter)

    def add(self, document, text, seen, objects):
        for group, value in document.values:
            self.planted[group] += 1
            stored = any(value.encode(code) in objects for code in ("latin-1", "utf-16-be"))
            if stored or survives(group, value, f"{text} {seen}", document.others):
                self.left.append((group, value))
        self.others += document.others.total()
        self.lost += document.others - Counter(words_in(text))

    def recall(self, group):
        return 1 - sum(left == group for left, _ in self.left) / self.planted[group]

    def kept(self):
        return 1 - self.lost.total() / self.others

    def __str__(self):
        shares = [f"{group}: {self.recall(group):.1%} of {n}" for group, n in self.planted.items()]
        return f"{shares}\nother words: {self.kept():.1%} of {self.others}\nleft: {self.left}"

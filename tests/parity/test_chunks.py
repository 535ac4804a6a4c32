"""TextSplitter cuts where `semantic-text-splitter` does."""

import random

import pytest
from semantic_text_splitter import TextSplitter

SAMPLES = """
    the of invoice Müller don't U.S.A. e.g. Mr. 3.14 1,200.50 jo@example.org well-known (see) "so"
    No. 7 Straße Москва a_b x:y 👩\u200d👩\u200d👧 e\u0301 long-compound-words-go-on And It
"""
WORDS = SAMPLES.split()
GAPS = [*" " * 30, *["  ", ", ", "; ", ". ", ". ", "! ", "? ", ".", '." ', "... ", ".) ", ". - "]]
BREAKS = ["\n", "\n", ".\n", "\n\n", "\r\n", "\r\n\r\n", "\n\n\n", " \n  "]


# Other scripts, and what PDFs and word processors leave in a text. Each text has one of these.
RARE_WORDS = """
    नमस्ते שלום צה"ל ג'ון مرحبا ٣٫١٤ 한국어 Ελλάδα co\xadop a\u200bb 🇵🇱🇩🇪 👍🏽 ½ m² €5 l’été
    “Go” «non» https://example.org/a/b.html?q=1
    ¿Qué ﬁn AT&T Ⅳ № • — \ufeffHi ＡＢ １２ a·b 12:30 ª \u200fאב 1a.B
"""
RARE_GAPS = [
    *"\f\v\t\r\x85\xa0\u2003\u2028\u2029\u202f\u3000。！",
    *(". \f", ".\xa0", ".\u200b", ".\u200f ", ".\u2028", "\n\f\n", "\n\r", " " * 80, "." * 40),
    *("। ", "؟ ", "۔ ", "… ", "?! ", ".” ", ".» ", "． ", "․ ", "。」", ". (", ". 5 ", ". . . "),
]
CHINESE = ["养护设施分为养护工区。", "用地指标不宜超过规定！", "これは請求書です。", "合計は？"]


def text(rng, words=WORDS, more_gaps=()):
    gaps = [*GAPS, *more_gaps] * rng.choice([1, 4]) + BREAKS * rng.choice([0, 1])
    parts = (rng.choice(words) + rng.choice(gaps) for _ in range(rng.randint(0, 150)))
    return rng.choice(["", " ", "\n\n"]) + "".join(parts)


@pytest.mark.parametrize(
    ("size", "overlap"), [(3, 0), (20, 0), (20, 8), (120, 0), (120, 50), (500, 0), (500, 100)]
)
def test_chunks(size, overlap, run_stage):
    rng = random.Random(size + overlap)
    texts = [text(rng) for _ in range(60)]
    texts += [text(rng, WORDS + [word] * 8) for word in RARE_WORDS.split()]
    texts += [text(rng, more_gaps=[gap] * 8) for gap in RARE_GAPS]
    if size >= 20:  # Within a sentence of these scripts, the reference asks a dictionary.
        texts += ["".join(rng.choices(CHINESE, k=100))]
    else:  # Whether a conjunct is one character depends on the version of Unicode.
        texts = [one.replace("नमस्ते", "भारत") for one in texts]
    options = {"inputCol": "text", "chunk_size": size, "chunk_overlap": overlap}
    reference = TextSplitter(size, overlap=overlap)
    for one, row in zip(texts, run_stage("TextSplitter", options, texts), strict=True):
        assert row["chunks"]["chunks"] == reference.chunks(one)

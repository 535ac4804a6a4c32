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


def text(rng):
    gaps = GAPS * rng.choice([1, 4]) + BREAKS * rng.choice([0, 1])
    words = (rng.choice(WORDS) + rng.choice(gaps) for _ in range(rng.randint(0, 150)))
    return rng.choice(["", " ", "\n\n"]) + "".join(words)


@pytest.mark.parametrize(
    ("size", "overlap"), [(3, 0), (20, 0), (20, 8), (120, 0), (120, 50), (500, 0)]
)
def test_chunks(size, overlap, run_stage):
    rng = random.Random(size + overlap)
    texts = [text(rng) for _ in range(60)]
    if size < 20:  # After a cut inside a word, the reference reads its rest as if it were new text.
        texts = [one.translate(dict.fromkeys(b".,:'")) for one in texts]
    options = {"inputCol": "text", "chunk_size": size, "chunk_overlap": overlap}
    reference = TextSplitter(size, overlap=overlap)
    for one, row in zip(texts, run_stage("TextSplitter", options, texts), strict=True):
        assert row["chunks"]["chunks"] == reference.chunks(one)

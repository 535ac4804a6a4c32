"""Our tokens and offsets equal those of `tokenizers`, on published tokenizers and seeded text."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers
from tokenizers.processors import ByteLevel, RobertaProcessing

PROGRAM = Path(__file__).parents[2] / "build/bin/octavo-tokenize"

SAMPLES = """
    the of Washington unbelievably don't I'll U.S.A. e-mail jo@example.org 3.14 $1,200.50 ▁ Ġ
    Müller İstanbul STRAẞE ΟΔΟΣ naïve Việt Łódź ǅ ﬁnal ½ ① ㍿ ™ … ＡＢＣ ｶﾞ ﷺ
    Москва القاهرة יְרוּשָׁלַיִם दिल्ली क़ กรุงเทพ 北京市 東京タワー 서울 👩\u200d👩\u200d👧 🇫🇷 𝐁𝐨𝐥𝐝
    e\u0301 a\u0323\u0302 o\u0302\u0323 \u1112\u1161\u11ab
"""
WORDS = [*SAMPLES.split(), "x" * 101]
ODD_SPACES = "\n\t\u00a0\u2003\u3000\u2028\u200b\u00ad\ufeff\ufffd\x00\x7f\x85"
SPACES = [*" " * 12, *ODD_SPACES, "\r\n", "   "]
# Blocks that have not changed since Unicode 8, whose character classes `tokenizers` has.
BLOCKS = [
    (0x21, 0x7E),
    (0xA1, 0x24F),
    (0x300, 0x36F),
    (0x391, 0x52F),
    (0x621, 0x66F),
    (0x900, 0x97F),
    (0xE01, 0xE3A),
    (0x1E00, 0x1FFF),
    (0x2010, 0x205E),
    (0x2100, 0x22FF),
    (0x3001, 0x30FF),
    (0x4E00, 0x5200),
    (0xAC00, 0xAE00),
    (0xFB00, 0xFB4F),
    (0xFF01, 0xFFEE),
    (0x1F600, 0x1F64F),
]


def texts(count=1500):
    rng = random.Random(7)

    def word():
        if rng.random() < 0.5:
            return rng.choice(WORDS)
        block = rng.choice(BLOCKS)
        return "".join(chr(rng.randint(*block)) for _ in range(rng.randint(1, 6)))

    def gap():
        return rng.choice(SPACES) if rng.random() < 0.8 else ""

    # A text starts with a word or a plain space: if SentencePiece's table drops the first
    # character, `tokenizers` shifts every offset after it.
    return [
        "",
        " ",
        *(
            rng.choice(["", " "]) + "".join(word() + gap() for _ in range(rng.randint(1, 8)))
            for _ in range(count)
        ),
    ]


def run(folder, lines):
    given = "".join(json.dumps(line) + "\n" for line in lines)
    return subprocess.run([PROGRAM, folder], input=given, capture_output=True, text=True)


def assert_same(folder, reference):
    samples = texts()
    result = run(folder, samples)
    assert result.returncode == 0, result.stderr
    reference.no_truncation()
    for text, line in zip(samples, result.stdout.splitlines(), strict=True):
        encoding = reference.encode(text)
        expected = [
            [id, len(text[:begin].encode()), len(text[:end].encode())]
            for id, (begin, end) in zip(encoding.ids, encoding.offsets, strict=True)
        ]
        assert json.loads(line) == expected, ascii(text)


def published(model):
    return Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))


def saved(tokenizer, folder):
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.mark.parametrize(
    "model",
    [
        "google-bert/bert-base-cased",
        "google-bert/bert-base-uncased",
        "FacebookAI/roberta-base",
        "FacebookAI/xlm-roberta-base",
    ],
)
def test_published_tokenizer(model, tmp_path):
    shutil.copy(hf_hub_download(model, "tokenizer.json"), tmp_path)
    assert_same(tmp_path, published(model))


@pytest.mark.parametrize(
    ("model", "config"),
    [
        ("google-bert/bert-base-cased", {"do_lower_case": False}),
        ("google-bert/bert-base-uncased", {}),
        ("FacebookAI/roberta-base", {}),
    ],
)
def test_bare_vocabulary(model, config, tmp_path):
    reference = published(model)
    reference.model.save(str(tmp_path))
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    assert_same(tmp_path, reference)


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents"])
def test_normalizer(form, tmp_path):
    reference = published("FacebookAI/roberta-base")
    reference.normalizer = getattr(normalizers, form)()
    reference.post_processor = ByteLevel(trim_offsets=False)
    assert_same(saved(reference, tmp_path), reference)


def test_prefix_space(tmp_path):
    reference = published("FacebookAI/roberta-base")
    reference.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    reference.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=True)
    assert_same(saved(reference, tmp_path), reference)


def test_split_and_added_tokens(tmp_path):
    reference = published("FacebookAI/roberta-base")
    reference.normalizer = normalizers.NFC()
    reference.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(
                Regex(r"(?i:'t|'ll)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"), "isolated"
            ),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    reference.post_processor = ByteLevel(trim_offsets=False)
    reference.add_tokens(["  ", "   ", "example", "Việt"])
    assert_same(saved(reference, tmp_path), reference)


@pytest.mark.parametrize("scheme", ["always", "first", "never"])
def test_deberta_steps(scheme, tmp_path):
    reference = published("google-t5/t5-small")
    reference.normalizer = normalizers.Sequence(
        [reference.normalizer, normalizers.Strip(), normalizers.Replace(Regex(" {2,}"), " ")]
    )
    reference.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme=scheme)
    assert_same(saved(reference, tmp_path), reference)


@pytest.mark.parametrize(
    "model",
    ["google-bert/bert-base-cased", "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"],
)
def test_text_that_spells_a_special_token_stays_text(model, tmp_path):
    reference = published(model)
    special = reference.get_added_tokens_decoder()
    text = " ".join(f"{token.content} a{token.content}b" for token in special.values())
    tokens = json.loads(run(saved(reference, tmp_path), [text]).stdout)[1:-1]
    assert not special.keys() & {id for id, _, _ in tokens}
    assert reference.decode([id for id, _, _ in tokens]).replace(" ", "") == text.replace(" ", "")


def test_a_step_that_is_not_implemented_is_named(tmp_path):
    reference = published("google-bert/bert-base-cased")
    reference.pre_tokenizer = pre_tokenizers.UnicodeScripts()
    result = run(saved(reference, tmp_path), ["a"])
    assert 'pre-tokenizer "UnicodeScripts", which Octavo does not implement' in result.stderr

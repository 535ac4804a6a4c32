"""The text models agree with their own libraries. docs/entities.md says how to run these."""

import math

import pytest

pytestmark = pytest.mark.slow

TEXTS = [
    "Maria Kowalska of Northwind Traders flew from São Paulo to New York City on 3 May .",
    "The European Central Bank said that Jean Dupont would leave Frankfurt for the World Cup .",
    "Invoice 20417 was sent to Dr Björn Lindqvist , Karolinska Institutet , Stockholm , Sweden .",
    "Hello",
]


@pytest.fixture(autouse=True)
def seed():
    pytest.importorskip("torch").manual_seed(7)


def assert_same(rows, theirs, label, tolerance):
    assert sum(map(len, theirs)) >= 10
    for row, expected in zip(rows, theirs, strict=True):
        ours = row["ner"]["entities"]
        assert [(e["start"], e["end"], e["entity_group"]) for e in ours] == [
            (e["start"], e["end"], e[label]) for e in expected
        ]
        scores = pytest.approx([e["score"] for e in expected], abs=tolerance)
        assert [e["score"] for e in ours] == scores


def transformers_entities(model, texts=TEXTS):
    from transformers import pipeline

    found = pipeline("ner", model=str(model), aggregation_strategy="first")(texts)
    for text, entities in zip(texts, found, strict=True):
        for entity in entities:  # With SentencePiece it may take in the space before.
            entity["start"] += text[entity["start"]] == " "
    return found


@pytest.mark.parametrize("model", ["dslim/bert-base-NER", "dslim/distilbert-NER"])
def test_published_tagger(model, run_stage):
    theirs = transformers_entities(model)
    exact = run_stage("Ner", {"model": model, "quantize": False}, TEXTS)
    assert_same(exact, theirs, "entity_group", 1e-4)
    # In 8 bits, a tag that has no majority may go either way.
    rounded = run_stage("Ner", {"model": model, "scoreThreshold": 0.5}, TEXTS)
    sure = [[entity for entity in entities if entity["score"] >= 0.5] for entities in theirs]
    assert_same(rounded, sure, "entity_group", 0.05)


@pytest.mark.parametrize(
    ("base", "activation", "dtype"),
    [
        ("FacebookAI/roberta-base", "gelu", "float32"),
        ("FacebookAI/xlm-roberta-base", "gelu_new", "bfloat16"),
        ("google-bert/bert-base-uncased", "relu", "float16"),
    ],
)
def test_seeded_tagger(base, activation, dtype, tmp_path, run_stage):
    import torch
    from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

    config = AutoConfig.from_pretrained(
        base,
        hidden_size=48,
        intermediate_size=100,
        num_hidden_layers=2,
        hidden_act=activation,
        initializer_range=0.05,
        id2label=dict(enumerate(["O", "B-PER", "I-PER", "B-LOC", "I-LOC"])),
    )
    model = AutoModelForTokenClassification.from_config(config)
    with torch.no_grad():
        for weights in model.parameters():  # Biases and norms start out as zeros and ones.
            weights += 0.05 * torch.randn_like(weights)
    tokenizer = AutoTokenizer.from_pretrained(base)
    for name, stored in [("narrow", dtype), ("wide", "float32")]:
        model.to(getattr(torch, stored)).save_pretrained(tmp_path / name)
        tokenizer.save_pretrained(tmp_path / name)
    # `transformers` takes SentencePiece's "▁" and "." for two words at one place.
    texts = [text.replace(" ,", "").replace(" .", "") for text in TEXTS]
    ours = run_stage("Ner", {"model": str(tmp_path / "narrow"), "quantize": False}, texts)
    assert_same(ours, transformers_entities(tmp_path / "wide", texts), "entity_group", 1e-4)


@pytest.mark.parametrize("kind", ["span", "token"])
def test_gliner(kind, tmp_path, run_stage):
    from bench.peers.gliner_checkpoints import build, load

    folder = build(tmp_path / kind, kind)
    texts = [*TEXTS, "Jo-Ann_x (jo@example.org):\n  Jose\u0301, 北京市 a--b ½ दिल्ली, +44 20 7946"]
    labels = ["person", "phone number", "Straße und Hausnummer"]
    reference = load(folder)
    for threshold in (0.3, 0.5):
        theirs = [reference.predict_entities(text, labels, threshold=threshold) for text in texts]
        options = {"model": str(folder), "labels": labels, "threshold": threshold}
        exact = run_stage("GlinerNer", {**options, "quantize": False}, texts)
        assert_same(exact, theirs, "label", 1e-3)


def gliner_scores(rows):
    return {
        (number, one["start"], one["end"], one["entity_group"]): one["score"]
        for number, row in enumerate(rows)
        for one in row["ner"]["entities"]
    }


def test_gliner_in_16_bits(tmp_path, run_stage):
    from bench.peers.gliner_checkpoints import build

    folder = build(tmp_path, "span")
    import onnx
    from onnxruntime.transformers.float16 import convert_float_to_float16

    graph = onnx.load(folder / "onnx/model.onnx")
    onnx.save(convert_float_to_float16(graph, keep_io_types=True), folder / "half.onnx")
    graph = onnx.load(folder / "onnx/model.onnx")
    next(node for node in graph.graph.node if node.op_type == "Relu").op_type = "Tanh"
    onnx.save(graph, folder / "variant.onnx")

    # The last has distances past DeBERTa's farthest bucket.
    texts = [*TEXTS, " ".join(TEXTS) * 7]

    def both(file):
        # One label, since a model this small scores several all but alike.
        options = {
            "model": str(folder),
            "modelFile": file,
            "labels": ["person"],
            "chunkLength": 9000,
        }
        return [
            gliner_scores(run_stage("GlinerNer", {**options, "quantize": on}, texts))
            for on in (True, False)
        ]

    for file in ("onnx/model.onnx", "half.onnx"):
        ours, theirs = both(file)
        shared = ours.keys() & theirs.keys()
        assert len(shared) >= 0.95 * len(theirs) > 50
        assert 0 < max(abs(ours[span] - theirs[span]) for span in shared) < 0.01
    # The same weights in another design are left to the graph.
    ours, theirs = both("variant.onnx")
    assert ours == theirs


@pytest.mark.parametrize("model", ["all-MiniLM-L6-v2", "intfloat/e5-small-v2"])
def test_embeddings(model, run_stage):
    from sentence_transformers import SentenceTransformer

    texts = [*TEXTS, "", "correct", ":", "Größe:\n  北京市", " ".join(TEXTS) * 12]
    theirs = SentenceTransformer(model).encode(texts)
    for options, cosine in [({}, 0.999), ({"quantize": False}, 0.999999)]:
        rows = run_stage("TextEmbeddings", {"model": model, **options}, texts)
        for row, expected in zip(rows, theirs, strict=True):
            ours = row["embeddings"]["data"]
            assert math.hypot(*ours) == pytest.approx(math.hypot(*expected), rel=0.01)
            assert expected @ ours / math.hypot(*ours) / math.hypot(*expected) >= cosine

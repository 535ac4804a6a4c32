"""Each stage of the optional extras against its library on the same weights: ./dev test extras.

EasyOCR and CRAFT have their published weights, and docTR seeded ones. Surya and DSPy talk to a
scripted server.
"""

import json
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from PIL import ImageDraw, ImageFont

import octavo
from chat_server import ChatServer, error

pytestmark = pytest.mark.slow

LINES = ["Helena Marsh", "Invoice 4711"]


def library(name):
    return pytest.importorskip(name, reason="Run ./dev test extras.")


@pytest.fixture(autouse=True, scope="module")
def no_downloads(tmp_path_factory):
    home = tmp_path_factory.mktemp("libraries")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"):
            patch.setenv(name, "1")
        for name in ("EASYOCR_MODULE_PATH", "DOCTR_CACHE_DIR", "DSPY_CACHEDIR"):
            patch.setenv(name, str(home / name))
        patch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")  # DSPy would fetch a list of prices.
        yield


@pytest.fixture(scope="module")
def page():
    picture = PIL.Image.new("RGB", (320, 240), "white")
    for line, y, colour in zip(LINES, (50, 140), ("navy", "darkred"), strict=True):
        ImageDraw.Draw(picture).text((30, y), line, colour, ImageFont.load_default(34))
    return picture


def output(stage, cell):
    column = "text" if isinstance(cell, str) else "image"
    cell = octavo.Document(text=cell) if isinstance(cell, str) else octavo.Image.from_pil(cell)
    return stage.transform([{column: cell}])[0][stage.outputCol]


def edges(boxes):
    return np.array([(b.x, b.y, b.x + b.width, b.y + b.height) for b in boxes])


def assert_same_places(boxes, expected):
    """In any order, to within the rounding of an origin and a size."""
    assert len(boxes) == len(expected) > 1
    distances = np.abs(edges(boxes)[:, None] - np.array(expected)[None]).max(axis=2)
    assert distances.min(axis=0).max() <= 1.01 and distances.min(axis=1).max() <= 1.01


@pytest.fixture(scope="module")
def easy_weights():
    """EasyOCR checks that these are the published files."""
    return Path(library("easyocr_en_models").__path__[0], "models")


@pytest.fixture(scope="module")
def easy(easy_weights):
    return library("easyocr").Reader(["en"], False, str(easy_weights), download_enabled=False)


def test_easyocr(page, easy, easy_weights):
    text = output(octavo.EasyOcr(model=easy_weights), page)
    corners, phrases, scores = zip(*easy.readtext(np.array(page)), strict=True)
    assert text.text == "\n".join(phrases) == "\n".join(LINES)
    assert [box.score for box in text.bboxes] == pytest.approx(scores)
    assert_same_places(text.bboxes, [(*quad[0], *quad[2]) for quad in corners])
    assert "downloads disabled" in output(octavo.EasyOcr(), page).exception


def test_craft(page, easy, easy_weights):
    stage = octavo.CraftTextDetector(model=easy_weights, width=256)
    unjoined = {"width_ths": -9, "add_margin": 0, "min_size": 0}
    (level,), _ = easy.detect(np.array(page), canvas_size=256, **unjoined)
    assert len(level) == 4
    assert_same_places(output(stage, page).bboxes, [(x0, y0, x1, y1) for x0, x1, y0, y1 in level])
    turned = output(stage.setOnlyRotated(True), page.rotate(-15, fillcolor="white"))
    assert [box.angle for box in turned.bboxes] == pytest.approx([15] * 4, abs=4)


def test_easyocr_on_spark_after_saving(page, easy_weights, tmp_path):
    stage = octavo.EasyOcr(model=easy_weights)
    page.save(tmp_path / "page.png")
    spark = octavo.ScaleDPSession({"spark.ui.enabled": "false"}, "local[1]")
    try:
        octavo.PipelineModel([octavo.DataToImage(), stage]).save(str(tmp_path / "saved"))
        files = spark.read.format("binaryFile").load(str(tmp_path / "page.png"))
        (row,) = octavo.PipelineModel.load(str(tmp_path / "saved")).transform(files).collect()
    finally:
        spark.stop()
    assert row.text.text == "\n".join(LINES)


def test_the_example_in_the_docs(easy, easy_weights, monkeypatch, tmp_path, capsys):
    (tmp_path / "model").symlink_to(easy_weights)
    monkeypatch.setattr("easyocr.easyocr.MODULE_PATH", str(tmp_path))
    monkeypatch.chdir(Path(__file__).parents[2])
    exec(Path("docs/extras.md").read_text().split("```python")[1].split("```")[0], {})
    assert "Daniel Okafor" in capsys.readouterr().out


def seeded(architecture, page, path):
    """One of docTR's networks. A detector is scaled so that it finds nothing on blank paper."""
    torch, models = library("torch"), library("doctr.models")
    torch.manual_seed(1)
    task = models.recognition if architecture.startswith("crnn") else models.detection
    network = getattr(task, architecture)(pretrained=False, pretrained_backbone=False).eval()
    for layer in network.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.train().momentum = 1
    pixels = torch.from_numpy(np.array(page.resize((256, 192)))).permute(2, 0, 1)[None] / 255
    mean, std = (torch.tensor(network.cfg[name])[:, None, None] for name in ("mean", "std"))
    with torch.no_grad():
        if task is models.detection:
            last, seen = network.prob_head[-1], []
            with last.register_forward_hook(lambda _layer, _input, logits: seen.append(logits)):
                network((pixels - mean) / std)
            for parameter in last.parameters():
                parameter *= -6 / seen[0].median()
        else:
            network((pixels[:, :, 36:68, 20:148] - mean) / std)
    torch.save(network.eval().state_dict(), path)
    return network


def in_pixels(relative, page):
    return np.reshape(relative, (-1, 4)) * [*page.size, *page.size]


@pytest.mark.parametrize("name", ["DocTRTextDetector", "FastTextDetector"])
def test_doctr_detectors(name, page, tmp_path):
    stage = getattr(octavo, name)()
    network = seeded(stage.model, page, tmp_path / "weights.pt")
    assert "HF_HUB_OFFLINE" in output(stage, page).exception
    found = output(stage.setWeights(tmp_path / "weights.pt"), page)
    (expected,) = library("doctr.models").detection_predictor(network)([np.array(page)])
    assert_same_places(found.bboxes, in_pixels(expected["words"][:, :4], page))
    scores = sorted(box.score for box in found.bboxes)
    assert scores == pytest.approx(sorted(expected["words"][:, 4]), abs=1e-3)


def test_doctr_finds_rotated_boxes_when_asked_for_them(page, tmp_path):
    page = page.rotate(-20, fillcolor="white")
    network = seeded("fast_tiny", page, tmp_path / "weights.pt")
    found = output(octavo.FastTextDetector(weights=tmp_path / "weights.pt", onlyRotated=True), page)
    predict = library("doctr.models").detection_predictor(network, assume_straight_pages=False)
    quads = predict([np.array(page)])[0]["words"][:, :4] * page.size
    assert found.bboxes and all(abs(box.angle) >= 3 for box in found.bboxes)
    for box in found.bboxes:  # In its own frame, each has the bounds of one of the library's.
        half = np.array([box.width, box.height]) / 2
        cos, sin = np.cos(np.radians(box.angle)), np.sin(np.radians(box.angle))
        turned = (quads - (box.x, box.y) - half) @ [[cos, -sin], [sin, cos]]
        misses = np.hstack([turned.max(axis=1) - half, turned.min(axis=1) + half])
        assert np.abs(misses).max(axis=1).min() <= 1.5


def test_doctr_ocr(page, tmp_path):
    files = {"detectorWeights": tmp_path / "find.pt", "recognizerWeights": tmp_path / "read.pt"}
    networks = map(seeded, ("fast_base", "crnn_vgg16_bn"), [page] * 2, files.values())
    (expected,) = library("doctr.models").ocr_predictor(*networks)([np.array(page)]).pages
    text = output(octavo.DocTROcr(**files), page)
    assert text.text.splitlines() == [line for line in expected.render().splitlines() if line]
    words = [word for block in expected.blocks for line in block.lines for word in line.words]
    assert_same_places(text.bboxes, in_pixels([word.geometry for word in words], page))


@pytest.fixture
def server():
    with ChatServer() as server:
        yield server


@pytest.fixture
def surya(server, monkeypatch):
    monkeypatch.setattr(library("surya.settings").settings, "SURYA_INFERENCE_URL", server.url)
    monkeypatch.setattr("surya.inference.backends.spawn.probe_health", lambda url: True)
    octavo.release_models()  # The last test's Surya knows only the last test's server.
    manager = library("surya.inference").SuryaInferenceManager("llamacpp")
    return library("surya.recognition").RecognitionPredictor(manager)


def test_surya(page, server, surya):
    server.answers = [
        '<div data-bbox="90 200 800 400" data-label="Text"><p>He<b>lena</b> &amp;<br>Ann</p></div>'
        '<div data-bbox="0 0 50 50" data-label="Image"><img></div>'
        '<div data-bbox="90 580 750 780" data-label="Table"><table>'
        "<tr><th>Item</th><th>Sum</th></tr><tr><td>Tea</td><td>4</td></tr></table></div>"
    ]
    text = output(octavo.SuryaOcr(), page)
    (expected,) = surya([page])
    assert server.requests[0].body == server.requests[1].body
    assert text.text == "Helena &\nAnn\nItem Sum\nTea 4"
    assert_same_places(text.bboxes, [b.bbox for b in expected.blocks if not b.skipped])


def test_a_page_that_surya_fails_on_is_not_called_empty(page, server, surya):
    server.answers = ["Nonsense.", error(400)]
    assert "could make nothing" in output(octavo.SuryaOcr(), page).exception
    assert "failed to answer" in output(octavo.SuryaOcr(), page).exception


SCHEMA = json.dumps(
    {"type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]}
)


def thought(data):
    return f"[[ ## plan ## ]]\nIt says so.\n\n[[ ## data ## ]]\n{data}\n\n[[ ## completed ## ]]"


@pytest.fixture
def extractor(server):
    library("dspy")
    return octavo.DSPyExtractor(schema=SCHEMA, model="m", apiBase=server.url, apiKey="sk-secret")


@pytest.mark.parametrize(
    "replies",
    [[thought('```json\n{"total": 4.5}\n```')], ["?", '{"plan": "", "data": {"total": 4.5}}']],
)
def test_dspy(replies, server, extractor):
    import dspy

    from octavo._extras.dspy import program

    server.answers = replies * 2
    kept = len(dspy.clients.base_lm.GLOBAL_HISTORY), len(dspy.settings.trace)
    data = output(extractor, "Tea: 4.50 €")
    assert (len(dspy.clients.base_lm.GLOBAL_HISTORY), len(dspy.settings.trace)) == kept
    model = dspy.LM("openai/m", "chat", api_base=server.url, api_key="sk-secret", cache=False)
    with dspy.context(lm=model, adapter=dspy.ChatAdapter()):
        expected = program(extractor.prompt, SCHEMA)(document="Tea: 4.50 €")
    assert json.loads(data.data) == expected.data == {"total": 4.5}
    sent = [(request.body["messages"], request.key) for request in server.requests]
    assert sent[: len(replies)] == sent[len(replies) :]


def test_dspy_fetches_no_list_of_models(server, extractor, monkeypatch):
    loads = []
    monkeypatch.setattr("dspy.clients.model_metadata._load", lambda: loads.append(1) or {})
    server.answers = ["?", '{"plan": "", "data": {"total": 1}}']
    assert not output(extractor, "Tea").exception and not loads


def test_dspy_checks_replies_and_guards_keys(server, extractor, monkeypatch):
    server.answers = [
        thought('{"total": "much"}'),
        "?",
        "?",
        error(404, "No m."),
        thought('{"total": 1}'),
    ]
    assert "does not fit the schema" in output(extractor, "Tea").exception
    assert "could not read" in output(extractor, "Tea").exception
    refused = output(extractor, "Tea").exception
    assert "No m." in refused and "Error" not in refused

    saved = octavo.PipelineModel([extractor]).to_json()
    assert "sk-secret" not in saved + repr(extractor)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-of-the-environment")
    (loaded,) = octavo.PipelineModel.from_json(saved).stages
    assert json.loads(output(loaded, "Tea").data) == {"total": 1}
    assert server.requests[-1].key is None

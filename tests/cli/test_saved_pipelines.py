"""Pipelines as ScaleDP-TS saves them: with only the changed options, or with every one resolved."""

import json

import pytest

FORMAT = {"keepFormatting": False, "lineTolerance": 0}
PRESET = {"preset": "v6-small", "presetCol": ""}
PAGES = {"resolution": 300, "pageLimit": 0}
PNG = {"imageType": "png"}
ORIENTATION = "StabRise/line_orientation_detection_v0.1"
REGIONS = FORMAT | {
    "scaleFactor": 1,
    "padding": 5,
    "endPadding": 0.3,
    "dropNested": True,
    "scoreThreshold": 0.5,
    "boxLevel": "word",
    "onlyRotated": False,
    "oriModel": ORIENTATION,
}
WORDS = {"wordGapRatio": 0.15, "recBatchSize": 1}


def defaults(reads, writes, **own):
    """A stage with several inputs also carries an `inputCol`, which it does not read."""
    several = {"inputCol": "content", "inputCols": reads}
    inputs = {"inputCol": reads} if isinstance(reads, str) else several
    common = {"pathCol": "path", "pageCol": "page", "keepInputData": True, "propagateError": False}
    return inputs | {"outputCol": writes} | common | own


BOTH = ["image", "boxes"]
DEFAULTS = {
    "DataToImage": defaults("content", "image", **PNG, resolution=0, keepInputData=False),
    "PdfToImage": defaults("content", "image", **PAGES, **PNG, keepInputData=False),
    "PdfToDocument": defaults("content", "document", **PAGES, splitWords=True),
    "PdfEmbeddedImages": defaults(
        "content",
        "image",
        **PAGES | PNG,
        placementCol="placement",
        minPixels=4096,
        imageLimit=0,
        minEffectiveResolution=150,
        objectTimeoutMs=10000,
        textLayerCol="document",
        minCoveringBoxes=8,
        returnEmpty=True,
    ),
    "PdfMergeImageText": defaults(
        ["document", "image_text"],
        "document",
        **FORMAT,
        placementCol="placement",
        groupByCols=["path", "page"],
        strategy="text-layer-wins",
        coverageThreshold=0.5,
        matchText=True,
        joinFragments=True,
        collect=True,
    ),
    "DocumentDelta": defaults(["document", "merged"], "delta"),
    "ImageDrawBoxes": defaults(
        BOTH,
        "image_with_boxes",
        **PNG,
        color=None,
        filled=False,
        lineWidth=1,
        textSize=24,
        padding=0,
        displayDataList=[],
        whiteList=[],
        blackList=[],
    ),
    "ImageCropBoxes": defaults(
        BOTH,
        "cropped_image",
        **PNG,
        padding=0,
        limit=0,
        autoRotate=True,
        returnEmpty=False,
        boxCol="box",
    ),
    "FitBoxesToInk": defaults(BOTH, "boxes", maxGrowAlong=0.75, maxGrowAcross=0.5, gapRatio=0.15),
    "LineOrientationDetector": defaults(
        BOTH,
        "oriented",
        **PNG,
        model=ORIENTATION,
        orientationCol="orientations",
        correct=True,
        onlyRotated=True,
        padding=2,
    ),
    "DbnetOnnxDetector": defaults(
        "image",
        "boxes",
        model="StabRise/text_detection_dbnet_ml_v0.2",
        scoreThreshold=0.3,
        binaryThreshold=0.5,
        unclipRatio=2.5,
        mergeBoxes=True,
        squareInput=False,
        pack=False,
        packMaxScale=2,
        packGutter=64,
    ),
    "PaddleTextDetector": defaults("image", "boxes", **PRESET, scoreThreshold=0),
    "TesseractScriptDetector": defaults("image", "script", scoreThreshold=0),
    "TesseractOcr": defaults("image", "text", **FORMAT, lang=["eng"], scoreThreshold=0.5),
    "TesseractRecognizer": defaults(
        BOTH, "text", **REGIONS, lang=["eng"], detectLineOrientation=True
    ),
    "PaddleRecognizer": defaults(
        BOTH, "text", **REGIONS | PRESET | WORDS, detectLineOrientation=False, spaceRecovery=False
    ),
    "PaddleTextRecognizer": defaults(
        "image",
        "text",
        **FORMAT | PRESET | WORDS,
        scoreThreshold=0.5,
        boxLevel="word",
        strategy="per-box",
    ),
    "GlinerNer": defaults(
        "text",
        "ner",
        model="gliner-multi-pii",
        threshold=0.5,
        whiteList=[],
        chunkLength=500,
        chunkStride=480,
        normaliseCasing=True,
    ),
    "RegexNer": defaults(
        "text",
        "ner",
        threshold=0.5,
        ocrTolerant=True,
        maxEdits=1,
        validate=True,
        useLibraries=True,
        defaultCountry="",
        dateLocales=["en"],
        countryLocales=["en", "pl"],
    ),
    "NerConsistency": defaults(
        ["ner", "text"],
        "ner",
        scope="document",
        minLength=3,
        minScore=0,
        resolveConflicts=True,
        overrideModelLabels=True,
    ),
    "NerMerger": defaults(["ner", "delta_ner"], "ner", documentCol="merged", dedupe="span"),
}


def stage(name, **options):
    return {"type": name, "options": options}


def resolved(descriptor):
    return stage(descriptor["type"], **DEFAULTS[descriptor["type"]] | descriptor["options"])


def drawn(column):
    return stage("ImageDrawBoxes", inputCols=["image", column])


def hybrid(*read_pictures):
    return [
        stage("PdfToDocument", resolution=200),
        stage("PdfToImage", resolution=200, keepInputData=True),
        stage("PdfEmbeddedImages", resolution=200, outputCol="picture"),
        *read_pictures,
        stage("PdfMergeImageText"),
        stage("FitBoxesToInk", inputCols=["image", "document"], outputCol="document"),
    ]


RENDER = stage("PdfToImage", resolution=200)
DBNET = stage("DbnetOnnxDetector")
TESSERACT = [RENDER, DBNET, stage("TesseractRecognizer")]
PADDLE = [RENDER, DBNET, stage("PaddleRecognizer", detectLineOrientation=True)]
SCRIPT = [
    RENDER,
    stage("TesseractScriptDetector"),
    stage("PaddleTextRecognizer", presetCol="script"),
]
PII = [stage("GlinerNer"), stage("NerConsistency"), drawn("ner")]
HYBRID = hybrid(stage("PaddleTextRecognizer", inputCol="picture", outputCol="image_text"))
HYBRID_DETECT = hybrid(
    stage("DbnetOnnxDetector", inputCol="picture"),
    stage("FitBoxesToInk", inputCols=["picture", "boxes"]),
    stage("PaddleRecognizer", inputCols=["picture", "boxes"], outputCol="image_text"),
)
BUILDER_PIPELINES = {
    "tesseract": [RENDER, stage("TesseractOcr"), drawn("text")],
    "paddle": [RENDER, stage("PaddleTextRecognizer"), drawn("text")],
    "paddle-auto-script": [*SCRIPT, drawn("text")],
    "tesseract-detect": [*TESSERACT, drawn("text")],
    "paddle-detect": [*PADDLE, drawn("text")],
    "pii-tesseract": TESSERACT + PII,
    "pii-paddle": PADDLE + PII,
    "pii-paddle-auto-script": SCRIPT + PII,
    "pdf-hybrid": [*HYBRID, drawn("document")],
    "pdf-hybrid-detect": [*HYBRID_DETECT, drawn("document")],
    "pii-patterns-pdf-hybrid": [
        *HYBRID_DETECT,
        stage("RegexNer", inputCol="document"),
        drawn("ner"),
    ],
}


@pytest.mark.parametrize("name", DEFAULTS)
def test_every_resolved_option_is_accepted(octavo, name):
    octavo("run", octavo.pipeline(resolved(stage(name))), "--rows", "-", input="")


@pytest.mark.parametrize("name", BUILDER_PIPELINES)
def test_a_builder_pipeline_is_wired_and_carries_a_failure_to_its_end(octavo, name):
    stages = BUILDER_PIPELINES[name]
    (brief,) = octavo.rows("run", octavo.pipeline(*stages), "missing.pdf", status=1)
    (full,) = octavo.rows("run", octavo.pipeline(*map(resolved, stages)), "missing.pdf", status=1)
    assert "No such file" in brief["image_with_boxes"]["exception"]
    assert full == brief


def test_text_is_that_of_the_last_stage_though_its_column_stands_first(octavo):
    octavo.scan("scan.pdf", "In a picture")
    pipeline = octavo.pipeline(*map(resolved, HYBRID))
    tiny = ("--set", "PaddleTextRecognizer.preset=v6-tiny")
    assert octavo("run", pipeline, "scan.pdf", *tiny).stdout == "In a picture\n"

    first = stage("TextToDocument", inputCol="a", outputCol="one")
    second = stage("TextToDocument", inputCol="b", outputCol="two")
    again = stage("TextToDocument", inputCol="c", outputCol="one")
    row = json.dumps({"a": "First", "b": "Second", "c": "Last"})
    done = octavo("run", octavo.pipeline(first, second, again), "--rows", "-", input=row)
    assert done.stdout == "Last\n"


def test_boxes_follow_the_resolution_on_a_pdf_and_stay_on_an_image_file(octavo):
    pipeline = octavo.pipeline(
        stage("PdfToImage", resolution=200, keepInputData=True),
        stage("TesseractOcr", keepInputData=False),
        stage("PdfToImage", resolution=400, outputCol="fine"),
        stage("ImageCropBoxes", inputCols=["fine", "text"]),
    )
    for name, factor in {"a.pdf": 2, "a.png": 1}.items():
        (row,) = octavo.rows("run", pipeline, octavo.scan(name, "Harbour"))
        assert list(row) == ["path", "page", "text", "fine", "cropped_image", "box"]
        assert row["fine"]["width"] == 600 * factor
        assert row["box"]["x"] == row["text"]["bboxes"][0]["x"] * factor


def test_a_saved_copy_of_redact_still_gives_its_report(octavo):
    saved = json.loads(octavo("stages", "redact").stdout)
    saved[2] = stage("RegexNer")
    octavo.scan("a.pdf", "Mail ann@example.org")
    assert "EMAIL" in octavo("run", octavo.pipeline(*saved), "a.pdf", "-o", "out.pdf").stdout

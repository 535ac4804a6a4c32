"""A pipeline and an input for every stage and built-in. A stage's follow from the registry."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bench.harness import OCTAVO, ROOT
from bench.width import inputs
from bench.width.inputs import Input

Descriptor = dict[str, Any]
TAGGER = "tiny/tagger"
YOLO_STAGES = [
    "FaceDetector",
    "SignatureDetector",
    "YoloDetector",
    "YoloOnnxDetector",
    "YoloOnnxTextDetector",
]


@dataclass(frozen=True)
class Case:
    name: str
    input: Input
    stages: Sequence[Descriptor]  #: The last writes `out`.
    whole: bool = False  #: Whether all the stages are its subject, or only the last.
    encodes: bool = False  #: Whether `out` is an Image or a PDF, whose `data` is then asked for.
    opens: bool = False  #: Whether Python asks for each Document's boxes, which makes them objects.
    before: Sequence[Descriptor] = ()  #: Not timed: they make its rows, in the interface's types.

    def alone(self) -> "Case":
        """With only its subject left to time."""
        *feeding, last = self.stages
        if self.whole or not feeding:
            return self
        kept = [one | {"options": one["options"] | {"keepInputData": True}} for one in feeding]
        return replace(self, stages=[last], before=kept)


def stage(name: str, reads: str | list[str], writes: str, **options: Any) -> Descriptor:
    key = "inputCol" if isinstance(reads, str) else "inputCols"
    return {"type": name, "options": {key: reads, "outputCol": writes, **options}}


IMAGE = stage("PdfToImage", "content", "Image", resolution=inputs.SCAN_DPI)
LAYER = stage("PdfToDocument", "content", "Document", resolution=inputs.SCAN_DPI)
#: For each kind, the stages that write a column of that name.
SOURCES = {
    "Image": [IMAGE],
    "Document": [LAYER],
    "DetectorOutput": [
        IMAGE,
        stage("PaddleTextDetector", "Image", "DetectorOutput", preset="v6-tiny"),
    ],
    "NerOutput": [LAYER, stage("RegexNer", "Document", "NerOutput", labels=["EMAIL", "DATE"])],
    "TextChunks": [LAYER, stage("TextSplitter", "Document", "TextChunks")],
    "PdfDocument": [IMAGE, stage("SingleImageToPdf", "Image", "PdfDocument")],
}
PICTURES = [
    LAYER,
    stage("PdfEmbeddedImages", "content", "picture", resolution=inputs.SCAN_DPI),
    stage("PaddleTextRecognizer", "picture", "pictured", preset="v6-tiny"),
]

#: Where the registry does not say enough: a stage's `options`, the `inputs` that it is tried on,
#: the `kinds` that it is given, or its `sources` and `columns`.
NEEDS: dict[str, dict[str, Any]] = {
    "DataToImage": {"inputs": [inputs.IMAGES]},
    "DbnetOnnxDetector": {"options": {"model": "PaddlePaddle/PP-OCRv6_tiny_det_onnx"}},
    "FitBoxesToInk": {"inputs": [inputs.BOXES], "kinds": ["Image", "Document"]},
    "GlinerNer": {"options": {"model": "tiny/gliner-span"}},
    "ImageDrawBoxes": {"inputs": [inputs.BOXES], "kinds": ["Image", "Document"]},
    "LayoutDetector": {"options": {"model": "tiny/layout"}},
    "LineOrientationDetector": {"options": {"onlyRotated": False}},
    "Ner": {"options": {"model": TAGGER}},
    "NerMerger": {"options": {"documentCol": "Document"}},
    "PdfAddTextLayer": {"inputs": [inputs.SLIPS]},
    "PdfEmbeddedImages": {"inputs": [inputs.SCANS]},
    "PdfMergeImageText": {
        "inputs": [inputs.SCANS],
        "sources": PICTURES,
        "columns": ["Document", "pictured"],
    },
    "PiiNer": {"options": {"model": TAGGER}},
    "ReadPage": {"inputs": [inputs.SCANS, inputs.BOXES]},
    "Redact": {"inputs": [inputs.SLIPS]},
    "SearchablePdf": {"inputs": [inputs.BOXES]},
    **{name: {"options": {"model": "tiny/yolo"}} for name in YOLO_STAGES},
    "TextEmbeddings": {"options": {"model": TAGGER}, "kinds": ["TextChunks"]},
}
BUILT_IN_INPUTS = {
    "entities": [inputs.PAGES],
    "read": [inputs.PAGES, inputs.FORMS, inputs.FILES],
}


def usual_inputs(spec: dict[str, Any], kinds: Sequence[str]) -> list[Input]:
    if "bytes" in kinds:
        return [inputs.SLIPS] if spec["output"] == "Image" else [inputs.PAGES]
    if "string" in kinds:
        return [inputs.TEXT]
    if {"Image", "DetectorOutput", "PdfDocument"} & set(kinds):
        return [inputs.SCANS]
    if spec["group"] == "entities" and "NerOutput" in kinds:
        return [inputs.TEXT, inputs.BOXES]
    return [inputs.BOXES] if len(kinds) > 1 else [inputs.TEXT]


def shedding(stages: Sequence[Descriptor]) -> list[Descriptor]:
    """Each column goes once it has been read for the last time, as a user would have it."""
    shed = []
    for index, one in enumerate(stages):
        options = one["options"]
        later = json.dumps([other["options"] for other in stages[index + 1 :]])
        read = options.get("inputCols") or [options["inputCol"]]
        needed = any(f'"{column}"' in later for column in read)
        writes_file = one is not stages[-1] and "content" in read and "Image" in later
        keep = {} if writes_file else {"keepInputData": needed}
        shed.append({"type": one["type"], "options": options | keep})
    return shed


def stage_cases(spec: dict[str, Any], chat: str) -> Iterator[Case]:
    needs = NEEDS.get(spec["name"], {})
    known = {"bytes": "content", "string": "value"} | {kind: kind for kind in SOURCES}
    wanted = [[kind for kind in one["kinds"] if kind in known] for one in spec["inputs"]]
    addresses = {param["name"] for param in spec["params"] if param["address"]}
    if not all(wanted) or addresses - {"apiBase"}:  # Nothing but the stand-in may be asked.
        return
    kinds = needs.get("kinds", [choices[0] for choices in wanted])
    columns = needs.get("columns", [known[kind] for kind in kinds])
    params = {param["name"] for param in spec["params"]}
    usual = {"preset": "v6-tiny", "apiBase": chat, "schema": {"type": "object"}}
    options = {name: value for name, value in usual.items() if name in params}
    options |= needs.get("options", {})
    last = stage(spec["name"], columns if "inputCols" in params else columns[0], "out", **options)
    sources = needs.get("sources", [one for kind in kinds for one in SOURCES.get(kind, [])])
    sources = [one for index, one in enumerate(sources) if one not in sources[:index]]
    for given in needs.get("inputs", usual_inputs(spec, kinds)):
        text = stage("TextToDocument", "value", "Document")
        first = [text if one is LAYER and given is inputs.TEXT else one for one in sources]
        encodes = spec["output"] in ("Image", "PdfDocument")
        yield Case(spec["name"], given, shedding([*first, last]), encodes=encodes)


def built_in_cases(name: str, specs: dict[str, dict[str, Any]]) -> Iterator[Case]:
    stages = json.loads((ROOT / "pipelines" / f"{name}.json").read_text())
    for one in stages:
        one.setdefault("options", {})
        if one["type"] in ("Ner", "PiiNer"):
            one["options"]["model"] = TAGGER
    stages[-1]["options"]["outputCol"] = "out"
    encodes = specs[stages[-1]["type"]]["output"] == "PdfDocument"
    for given in BUILT_IN_INPUTS.get(name, [inputs.SCANS]):
        yield Case(f"octavo {name}", given, stages, whole=True, encodes=encodes)


def all_cases(chat: str) -> tuple[list[Case], list[str]]:
    """Also the stages for which none follows. Those that need a language model ask `chat`."""
    listing = json.loads(subprocess.check_output([OCTAVO, "stages", "--json"]))
    specs = {spec["name"]: spec for spec in listing}
    cases = [case for spec in listing for case in stage_cases(spec, chat)]
    lacking = sorted(specs.keys() - {case.name for case in cases})
    for file in sorted((ROOT / "pipelines").glob("*.json")):
        cases += built_in_cases(file.stem, specs)

    # These stages do little, so much of what they take is the crossing.
    wrap = shedding([stage("TextToDocument", "value", "out")])
    read = shedding([stage("PdfToDocument", "content", "out")])
    compare = shedding([stage("DocumentDelta", ["Document", "Document"], "out")])
    cases += [
        Case("Moving rows", inputs.ROWS, wrap, whole=True),
        Case("Moving boxes out", inputs.BOXES, read, whole=True, opens=True),
        Case("Moving boxes in", inputs.BOXES, compare, True, opens=True, before=shedding([LAYER])),
    ]
    return cases, lacking

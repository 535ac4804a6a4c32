"""Surya, whose model runs in a server that it starts or finds."""

from typing import Any

from bs4 import BeautifulSoup
from surya.common.blank import is_blank_region
from surya.inference import SuryaInferenceManager
from surya.recognition import RecognitionPredictor
from surya.settings import settings

from .._core import OctavoError
from ..records import Image
from . import Found, Lines

_LINE_TAGS = ["br", "p", "div", "li", "tr", "caption", "pre", "h1", "h2", "h3", "h4", "h5", "h6"]


class _Server:
    """Surya logs a failed request, and then reports the page as empty."""

    def __init__(self) -> None:
        # Left to choose, it would start vLLM in Docker wherever it sees a GPU.
        self._manager = SuryaInferenceManager(settings.SURYA_INFERENCE_BACKEND or "llamacpp")
        self._manager.start()

    def generate(self, requests: list[Any]) -> Any:
        replies = self._manager.generate(requests)
        if any(reply.error for reply in replies):
            raise OctavoError("Surya's server failed to answer. Surya has logged the cause.")
        return replies


def _text(html: str) -> str:
    soup = BeautifulSoup(html, "html.parser")
    for names, gap in ((_LINE_TAGS, "\n"), (["td", "th"], " ")):
        for tag in soup.find_all(names):
            tag.insert_before(gap)
            tag.insert_after(gap)
    lines = (" ".join(line.split()) for line in soup.get_text().splitlines())
    return "\n".join(filter(None, lines))


class Reader:
    def __init__(self, device: str, offline: bool) -> None:
        """Its weights come from the hub, whose client sees for itself whether it is offline."""
        own = settings.LLAMA_CPP_EXTRA_ARGS
        where = "none --no-mmproj-offload" if device == "cpu" else device.replace("cuda:", "CUDA")
        settings.LLAMA_CPP_EXTRA_ARGS = f"--device {where} {own or ''}"
        try:
            self._predict = RecognitionPredictor(_Server())
        finally:
            settings.LLAMA_CPP_EXTRA_ARGS = own

    def __call__(self, page: Image) -> Lines:
        picture = page.to_pil()
        (read,) = self._predict([picture])
        if not read.blocks and not is_blank_region(picture):
            raise OctavoError("Surya could make nothing of this page, which is not blank.")
        return [[Found(b.polygon, _text(b.html), b.confidence)] for b in read.blocks]

"""EasyOCR, and the CRAFT detector that it carries."""

from typing import Any

import easyocr

from ..records import Image
from . import Found, Lines, upright

#: Where EasyOCR's code is not the one that the core gives.
_CODES = {
    "zh": "ch_sim",
    "chi_tra": "ch_tra",
    "sr": "rs_cyrillic",
    "srp_latn": "rs_latin",
    "tg": "tjk",
}


def _reader(languages: list[str], folder: str, device: str, offline: bool, reads: bool) -> Any:
    return easyocr.Reader(
        [_CODES.get(language, language) for language in languages],
        gpu=device,
        model_storage_directory=folder or None,
        # It would also replace any file in the user's folder that is not the published one.
        download_enabled=not (offline or folder),
        recognizer=reads,
        verbose=False,
    )


class Reader:
    def __init__(self, **model: Any) -> None:
        self._reader = _reader(**model, reads=True)

    def __call__(self, page: Image) -> Lines:
        phrases = self._reader.readtext(page.to_numpy())
        return [[Found(upright(corners), text, float(score))] for corners, text, score in phrases]


class Craft:
    def __init__(self, **model: Any) -> None:
        self._reader = _reader(["en"], **model, reads=False)

    def __call__(self, page: Image, **options: float) -> Lines:
        # Reader.detect would join the words into phrases. CRAFT gives a word no score.
        reader, pixels = self._reader, page.to_numpy()
        (words,) = reader.get_textbox(
            reader.detector, pixels, mag_ratio=1, poly=False, device=reader.device, **options
        )
        return [[Found(word.reshape(4, 2).tolist(), "", 1.0) for word in words]]

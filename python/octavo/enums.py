"""ScaleDP's names for the values of some parameters. The plain values work too."""

from enum import Enum, IntEnum


class ImageType(Enum):
    FILE = "file"
    OPENCV = "opencv"
    PIL = "pil"
    WEBP = "webp"


class Device(IntEnum):
    CPU = -1
    CUDA = 0
    CUDA_0 = 0
    CUDA_1 = 1
    CUDA_2 = 2


class PSM(IntEnum):
    """How Tesseract divides a page."""

    OSD_ONLY = 0
    AUTO_OSD = 1
    AUTO_ONLY = 2
    AUTO = 3
    SINGLE_COLUMN = 4
    SINGLE_BLOCK_VERT_TEXT = 5
    SINGLE_BLOCK = 6
    SINGLE_LINE = 7
    SINGLE_WORD = 8
    CIRCLE_WORD = 9
    SINGLE_CHAR = 10
    SPARSE_TEXT = 11
    SPARSE_TEXT_OSD = 12
    RAW_LINE = 13
    COUNT = 14


class OEM(IntEnum):
    """Which of Tesseract's engines reads."""

    TESSERACT_ONLY = 0
    LSTM_ONLY = 1
    TESSERACT_LSTM_COMBINED = 2
    DEFAULT = 3


class TessLib(IntEnum):
    TESSEROCR = 0
    PYTESSERACT = 1

"""Our declarations of PDFium's functions agree with pypdfium2's, which come from its headers."""

import ctypes
import re
from pathlib import Path

import pypdfium2.raw as raw
import pytest

HEADER = (Path(__file__).parents[2] / "src/pdf/pdfium.hpp").read_text()
FUNCTIONS = re.findall(r"^  F\((\w+), (\w+), \((.*)\)\)", HEADER, re.MULTILINE)
SCALARS = {
    None: "void",
    ctypes.c_int: "int",
    ctypes.c_uint: "unsigned",
    ctypes.c_ulong: "ULong",
    ctypes.c_float: "float",
    ctypes.c_double: "double",
}


def spelled(kind):
    if kind in SCALARS:
        return SCALARS[kind]
    assert issubclass(kind, (ctypes._Pointer, ctypes.c_void_p, ctypes.c_char_p))
    return "Address"


def test_every_declaration_is_checked():
    assert len(FUNCTIONS) == HEADER.count("  F(") > 50


@pytest.mark.parametrize(("result", "name", "arguments"), FUNCTIONS)
def test_function(result, name, arguments):
    function = getattr(raw, name)
    assert result == spelled(function.restype)
    assert arguments == ", ".join(map(spelled, function.argtypes))


def test_structs():
    def layout(struct):
        return [(name, ctypes.sizeof(kind)) for name, kind in struct._fields_]

    assert layout(raw.FS_MATRIX) == [(name, 4) for name in "abcdef"]
    assert layout(raw.FS_RECTF) == [("left", 4), ("top", 4), ("right", 4), ("bottom", 4)]
    assert layout(raw.FPDF_FILEACCESS) == [("m_FileLen", 8), ("m_GetBlock", 8), ("m_Param", 8)]
    assert ctypes.sizeof(raw.FPDF_IMAGEOBJ_METADATA) == 7 * 4
    assert layout(raw.FPDF_IMAGEOBJ_METADATA)[4:6] == [("bits_per_pixel", 4), ("colorspace", 4)]
    assert ctypes.sizeof(raw.FPDF_FORMFILLINFO) <= 40 * ctypes.sizeof(ctypes.c_void_p)

"""Checks our declarations of ONNX Runtime's C API against its own header, from conda-forge."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PREFIX = ROOT / "build/onnxruntime-header"
CHECKS = """
#include <onnxruntime/core/session/onnxruntime_c_api.h>
#include <type_traits>
#include "native/onnxruntime_api.hpp"
#include "nn/tensor.hpp"
using namespace octavo;

template <class T> struct Plain { using Type = T; };
template <class T> requires std::is_enum_v<T> && (sizeof(T) == sizeof(int))
struct Plain<T> { using Type = int; };
template <class T> requires std::is_enum_v<T>
struct Plain<T*> { using Type = typename Plain<T>::Type*; };
template <class R, class... A> auto plain(R (*)(A...)) -> R (*)(typename Plain<A>::Type...);

#define CHECK(name) \\
  static_assert(offsetof(OrtApi, name) == ort::name::slot * sizeof(void*)); \\
  static_assert(std::is_same_v<decltype(plain(OrtApi::name)), ort::name::Pointer>);

static_assert(ort::kApiVersion <= ORT_API_VERSION);
static_assert(ort::kLogFatal == ORT_LOGGING_LEVEL_FATAL);
static_assert(ort::kDeviceAllocator == OrtDeviceAllocator);
static_assert(ort::kDefaultMemory == OrtMemTypeDefault);
static_assert(offsetof(OrtApiBase, GetApi) == offsetof(ort::ApiBase, get_api));
static_assert(offsetof(OrtApiBase, GetVersionString) == offsetof(ort::ApiBase, get_version));
static_assert(int(Element::float32) == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT);
static_assert(int(Element::int64) == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64);
static_assert(int(Element::boolean) == ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL);
"""


@pytest.mark.skipif(not shutil.which("micromamba"), reason="the header comes from conda-forge")
def test_declarations_match_the_header():
    if not (PREFIX / "include").exists():
        create = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", PREFIX]
        package = ["--override-channels", "-c", "conda-forge", "onnxruntime-cpp=1.24=*cpu"]
        subprocess.run([*create, *package], check=True)
    declarations = (ROOT / "src/native/onnxruntime_api.hpp").read_text()
    calls = re.findall(r"using (\w+) =\s+Call<", declarations)
    assert len(calls) == declarations.count("Call<")
    source = CHECKS + "".join(f"CHECK({name})\n" for name in calls)
    compiler = ["c++", "-std=c++20", "-fsyntax-only", f"-I{PREFIX}/include", f"-I{ROOT}/src"]
    subprocess.run([*compiler, "-xc++", "-"], input=source, text=True, check=True)

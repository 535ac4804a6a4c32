# The fuzzers, which `./dev fuzz` builds with Clang. Each has the sources that it explores compiled
# with sanitizers, and takes the rest of the library from the ordinary build as object files.
cmake_minimum_required(VERSION 3.25)
project(octavo_fuzz CXX)

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
include("${root}/cmake/NativeLibraries.cmake")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only -w -D_GLIBCXX_ASSERTIONS ${sanitizers})
add_link_options(${sanitizers} -fuse-ld=mold LINKER:--as-needed)
include_directories("${root}/include" "${root}/src" "${root}/tests" "${root}/build/generated")
link_libraries(octavo_libraries ${CMAKE_DL_LIBS})

file(STRINGS "${root}/build/objects.txt" objects)
set_property(DIRECTORY PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/build/objects.txt")

# `explored` matches paths in src/. Their short string literals make the fuzzer's dictionary.
function(add_fuzzer name explored)
  set(rest ${objects})
  set(sources ${objects})
  list(FILTER rest EXCLUDE REGEX "\\.dir/[./]*src/(${explored})")
  list(FILTER sources INCLUDE REGEX "\\.dir/[./]*src/(${explored})")
  list(TRANSFORM sources REPLACE ".*\\.dir/(.*)\\.o$" "${root}\\1")
  add_executable(${name} main.cpp target.cpp targets/${name}.cpp ${ARGN} ${sources} ${rest})
  add_custom_command(TARGET ${name} POST_BUILD VERBATIM
    COMMAND sh -c [[grep -ohE '"[[:alnum:]_.]{2,32}"' "$@" | sort -u >"$0.dict"]] ${name} ${sources}
  )
endfunction()

set(json "schema/(json|row|bytes)|base/")
set(runner "${json}|schema/offsets|pipeline/(call|condition|step|values|wiring)")
add_fuzzer(onnx "nn/engine/|nn/tensor" onnx_text.cpp)
add_fuzzer(safetensors "${json}|nn/([a-z_]+\\.|transformer/|engine/kernels)")
add_fuzzer(tokenizer "${json}|text/(tokenizer/|regex)")
add_fuzzer(pipeline "${runner}|pipeline/(descr|page_range|registry|stage)|imaging/colour")
set(patterns "text/(patterns/|casing|characters|likeness|phrases|regex)|stages/entities/(own_terms|regex_ner)")
add_fuzzer(regex_ner "${patterns}")
set(stages "entities/(mentions|ner_|vocabulary)|read/(document_delta|pdf_merge)")
set(text "box_ranges|chunks|layout|lines|merge|spans")
add_fuzzer(rows "${runner}|schema/arrow|geometry/box|text/(${text})|stages/(${stages})")
add_fuzzer(llm "${json}|llm/(json_schema|reply|schema_keywords)|text/regex")

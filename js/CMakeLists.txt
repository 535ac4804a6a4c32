# core.mjs and core.wasm: the core, its ports and its bindings. scripts/build.mjs packages them.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
add_executable(core ${sources})
target_link_libraries(core PRIVATE octavo_core)

# Parsing these is most of the time that a typical file takes to compile.
target_precompile_headers(octavo_core PRIVATE
  <algorithm> <cmath> <fmt/core.h> <functional> <map> <memory> <mutex> <optional> <span> <string>
  <unordered_map> <vector>
)
target_precompile_headers(core REUSE_FROM octavo_core)
target_compile_options(octavo_core PUBLIC "SHELL:-Xclang -fno-pch-timestamp")

target_link_options(core PRIVATE
  -lembind --no-entry -Wno-version-check
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker
  -sINCOMING_MODULE_JS_API=instantiateWasm
  # No eval, so that a strict Content-Security-Policy allows it.
  -sDYNAMIC_EXECUTION=0
  # PDFium's functions are put in the core's own table, and called with no JavaScript between.
  -sALLOW_TABLE_GROWTH -sEXPORTED_RUNTIME_METHODS=addFunction
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=2MB
  # JSPI would be smaller and faster, but Node 20 lacks it.
  -sASYNCIFY -sASYNCIFY_STACK_SIZE=262144
  # Nothing waits from inside a library, so its functions are spared Asyncify's rewriting.
  "-sASYNCIFY_REMOVE=__wasm_call_ctors,fmt::*,jpeg_*,pcre2_*,png_*,Pl_*,QPDF*,TIFF*,VP8*,WebP*,yaml_*"
)
set_target_properties(core PROPERTIES SUFFIX .mjs)

# The terms of the libraries that are compiled in.
file(GLOB libraries RELATIVE "${OCTAVO_WASM_SOURCES}" "${OCTAVO_WASM_SOURCES}/[a-z]*")
file(READ "${EMSCRIPTEN_ROOT_PATH}/LICENSE" terms)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/notices.txt" "==== Emscripten\n${terms}\n")
foreach(library IN LISTS libraries)
  file(READ "${OCTAVO_WASM_SOURCES}/${library}/debian/copyright" terms)
  file(APPEND "${CMAKE_CURRENT_BINARY_DIR}/notices.txt" "==== ${library}\n${terms}\n")
endforeach()
set(font_terms /usr/share/doc/fonts-dejavu-core/copyright)
if(EXISTS "${font_terms}")
  file(READ "${font_terms}" terms)
  file(APPEND "${CMAKE_CURRENT_BINARY_DIR}/notices.txt" "==== DejaVu Sans\n${terms}\n")
endif()

cmake_minimum_required(VERSION 3.25)
project(octavo VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# Designated initialisers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-semantic-interposition)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Embed)

# Defines octavo_libraries: the third-party code that the core needs.
if(EMSCRIPTEN)
  include(WasmLibraries)
else()
  include(NativeLibraries)
endif()

# The core is everything in src/ but native/. Object files, so that no stage's registration is
# dropped as unused.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/src/native/")
add_library(octavo_core OBJECT ${core_sources})
target_include_directories(octavo_core PUBLIC include src "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(octavo_core PUBLIC octavo_libraries)

# Every processor must round alike: see multiply_add in simd.hpp.
file(GLOB engine_sources src/nn/engine/*.cpp)
set_property(SOURCE ${engine_sources} APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off)

file(GLOB built_in_pipelines CONFIGURE_DEPENDS pipelines/*.json)
octavo_embed(octavo_core built_in_pipelines ${built_in_pipelines})
find_file(OCTAVO_LABEL_FONT DejaVuSans.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF
  DOC "The TrueType font of ImageDrawBoxes' labels (Debian: fonts-dejavu-core)"
)
octavo_embed(octavo_core label_font "${OCTAVO_LABEL_FONT}")

if(EMSCRIPTEN)
  add_subdirectory(js)
else()
  include(Native)
endif()

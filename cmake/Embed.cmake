# octavo_embed(TARGET NAME FILE...) compiles files into TARGET. It writes embedded/NAME.hpp, which
# declares `std::span<const EmbeddedFile> octavo::embedded::NAME()`.
function(octavo_embed target name)
  set(arrays "")
  set(entries "")
  set(index 0)
  foreach(file IN LISTS ARGN)
    file(READ "${file}" hex HEX)
    file(SIZE "${file}" size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    cmake_path(GET file STEM stem)
    string(APPEND arrays "const char file${index}[] = \"${escaped}\";\n")
    string(APPEND entries "{\"${stem}\", {file${index}, ${size}}}, ")
    math(EXPR index "${index} + 1")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(base "${PROJECT_BINARY_DIR}/generated/embedded/${name}")
  file(CONFIGURE OUTPUT "${base}.hpp" @ONLY CONTENT [[
#pragma once
#include <span>
#include "base/embedded_file.hpp"
namespace octavo::embedded {
std::span<const EmbeddedFile> @name@();
}
]])
  file(CONFIGURE OUTPUT "${base}.cpp" @ONLY CONTENT [[
#include "embedded/@name@.hpp"
namespace {
@arrays@const octavo::EmbeddedFile files[] = {@entries@};
}
std::span<const octavo::EmbeddedFile> octavo::embedded::@name@() { return files; }
]])
  target_sources(${target} PRIVATE "${base}.cpp")
endfunction()

# The core's libraries, compiled from the sources that scripts/wasm.sh unpacks. Their own builds
# would spend minutes probing a platform that never varies, and compile parts that go unused.
set(OCTAVO_WASM_SOURCES "" CACHE PATH "The folder that holds the libraries' sources")
set(third "${OCTAVO_WASM_SOURCES}")
set(configured "${PROJECT_BINARY_DIR}/configured")

set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
# Asyncify, by which the core waits for a promise, cannot be linked with -fwasm-exceptions.
add_compile_options(-msimd128 $<$<COMPILE_LANGUAGE:CXX>:-fexceptions>)
add_link_options(-msimd128 -fexceptions)

file(MAKE_DIRECTORY "${configured}/headers")
file(CREATE_LINK "${third}/libstb" "${configured}/headers/stb" SYMBOLIC)
add_library(octavo_libraries INTERFACE)
target_compile_options(octavo_libraries INTERFACE -Wno-unused-command-line-argument)
target_include_directories(octavo_libraries SYSTEM INTERFACE
  "${configured}/headers" "${third}/nlohmann-json3/include" "${third}/protozero/include"
)

# wasm_library(NAME FOLDER SOURCES glob... [EXCEPT regex] [INCLUDE folder...] [DEFINE macro...]
#              [USES library...])
function(wasm_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" EXCEPT "SOURCES;INCLUDE;DEFINE;USES")
  list(TRANSFORM arg_SOURCES PREPEND "${third}/${folder}/")
  list(TRANSFORM arg_INCLUDE PREPEND "${third}/${folder}/")
  file(GLOB sources ${arg_SOURCES})
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "(${arg_EXCEPT})[^/]*$")
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${arg_INCLUDE} "${configured}/${name}")
  target_include_directories(${name} PRIVATE "${third}/${folder}")
  target_compile_definitions(${name} PRIVATE ${arg_DEFINE})
  target_compile_options(${name} PRIVATE -w)
  target_link_libraries(${name} PRIVATE ${arg_USES})
  target_link_libraries(octavo_libraries INTERFACE ${name})
endfunction()

wasm_library(fmt fmtlib SOURCES src/format.cc INCLUDE include)
wasm_library(utf8proc utf8proc SOURCES utf8proc.c INCLUDE .)
wasm_library(zlib zlib SOURCES *.c EXCEPT "/gz|infback" INCLUDE .)
wasm_library(yaml libyaml SOURCES src/*.c EXCEPT "dumper|emitter|writer" INCLUDE include
  DEFINE YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=5 YAML_VERSION_STRING="0.2.5"
)
wasm_library(webp libwebp SOURCES src/dec/*.c src/dsp/*.c src/enc/*.c src/utils/*.c sharpyuv/*.c
  EXCEPT "_mips|_msa|_neon|_sse" INCLUDE src
)

configure_file("${third}/pcre2/src/config.h.generic" "${configured}/private/config.h" COPYONLY)
configure_file("${third}/pcre2/src/pcre2.h.generic" "${configured}/pcre2/pcre2.h" COPYONLY)
configure_file("${third}/pcre2/src/pcre2_chartables.c.dist" "${configured}/chartables.c" COPYONLY)
wasm_library(pcre2 pcre2 SOURCES src/pcre2_*.c
  EXCEPT "convert|dfa_|dftables|fuzz|jit_(match|misc|test)|printint|serialize|ucptables"
  DEFINE HAVE_CONFIG_H HAVE_MEMMOVE PCRE2_CODE_UNIT_WIDTH=8 SUPPORT_UNICODE
)
target_sources(pcre2 PRIVATE "${configured}/chartables.c")
target_include_directories(pcre2 PRIVATE "${configured}/private" "${third}/pcre2/src")

configure_file("${third}/libpng1.6/scripts/pnglibconf.h.prebuilt" "${configured}/png/pnglibconf.h"
  COPYONLY
)
wasm_library(png libpng1.6 SOURCES png*.c EXCEPT "pngtest" INCLUDE . USES zlib)

block()
  set(JPEG_LIB_VERSION 62)
  set(VERSION 2.1.5)
  set(LIBJPEG_TURBO_VERSION_NUMBER 2001005)
  set(BITS_IN_JSAMPLE 8)
  set(D_ARITH_CODING_SUPPORTED ON)
  set(MEM_SRCDST_SUPPORTED ON)
  set(HAVE_BUILTIN_CTZL ON)
  set(INLINE "__inline__ __attribute__((always_inline))")
  set(SIZE_T 4)
  foreach(header jconfig.h jconfigint.h jversion.h)
    configure_file("${third}/libjpeg-turbo/${header}.in" "${configured}/jpeg/${header}")
  endforeach()
endblock()
# The exceptions are programs, and files that others include.
wasm_library(jpeg libjpeg-turbo SOURCES j*.c
  EXCEPT "-tj|565|ext\\.|jcarith|jcstest|jpegtran|jstdhuff|trans\\." INCLUDE .
)

block()
  foreach(feature CCITT JPEG LZW OJPEG PACKBITS SUBIFD WEBP ZIP)
    set(${feature}_SUPPORT ON)
  endforeach()
  foreach(header ASSERT FCNTL STRINGS SYS_TYPES UNISTD)
    set(HAVE_${header}_H ON)
  endforeach()
  foreach(bits 8 16 32 64)
    set(TIFF_INT${bits}_T int${bits}_t)
    set(TIFF_UINT${bits}_T uint${bits}_t)
  endforeach()
  set(TIFF_SSIZE_T int32_t)
  set(SIZEOF_SIZE_T 4)
  set(HAVE_IEEEFP ON)
  set(HOST_FILLORDER FILLORDER_LSB2MSB)
  set(HOST_BIG_ENDIAN 0)
  set(CHECK_JPEG_YCBCR_SUBSAMPLING ON)
  set(DEFAULT_EXTRASAMPLE_AS_ALPHA ON)
  set(STRIPCHOP_DEFAULT ON)
  set(STRIP_SIZE_DEFAULT 8192)
  set(TIFF_MAX_DIR_COUNT 1048576)
  foreach(header tif_config.h tiffconf.h)
    configure_file("${third}/tiff/libtiff/${header}.cmake.in" "${configured}/tiff/${header}")
  endforeach()
endblock()
wasm_library(tiff tiff SOURCES libtiff/tif_*.c
  EXCEPT "jbig|jpeg_12|lerc|luv|lzma|next|pixarlog|thunder|win32|zstd" INCLUDE libtiff
  USES jpeg webp zlib
)

block()
  set(DEFAULT_CRYPTO native)
  set(USE_CRYPTO_NATIVE ON)
  set(SKIP_OS_SECURE_RANDOM ON) # There is no /dev/urandom: pdf/write/draft.cpp supplies a source.
  set(HAVE_INTTYPES_H ON)
  set(HAVE_STDINT_H ON)
  set(SIZEOF_SIZE_T 4)
  configure_file("${third}/qpdf/libqpdf/qpdf/qpdf-config.h.in" "${configured}/qpdf/qpdf/qpdf-config.h")
endblock()
wasm_library(qpdf qpdf SOURCES libqpdf/*.cc libqpdf/*.c
  EXCEPT "-c\\.|ArgParser|Closed|EFStream|Embedded|FileSpec|gnutls|Job|JSONHandler|openssl|Outline"
  INCLUDE include libqpdf DEFINE POINTERHOLDER_TRANSITION=4 USES jpeg zlib
)
# Its files are small and its headers large, so they compile several times faster in batches.
set_target_properties(qpdf PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 30)
set(clashing BitWriter.cc QPDF_encryption.cc QPDF_optimization.cc sha2.c sha2big.c)
list(TRANSFORM clashing PREPEND "${third}/qpdf/libqpdf/")
set_source_files_properties(${clashing} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(qpdf PRIVATE -Oz
  "$<$<COMPILE_LANGUAGE:CXX>:-include${PROJECT_SOURCE_DIR}/src/pdf/write/byte_traits.hpp>"
)

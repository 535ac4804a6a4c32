find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(system REQUIRED IMPORTED_TARGET
  libjpeg
  libpcre2-8
  libpng
  libqpdf
  libtiff-4
  libutf8proc
  libwebp
  yaml-0.1
  zlib
)

add_library(octavo_libraries INTERFACE)
target_link_libraries(octavo_libraries INTERFACE
  fmt::fmt
  nlohmann_json::nlohmann_json
  PkgConfig::system
  Threads::Threads
)

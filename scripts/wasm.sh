#!/usr/bin/env bash
# Compiles the core to WebAssembly in build-wasm/, and builds the npm package in js/dist/. What it
# lacks, it first installs: the toolchain from conda-forge and library sources from Debian, both in
# Octavo's cache folder, and the packages in package-lock.json.
set -euo pipefail
cd "$(dirname "$0")/.."

source scripts/tools.sh
sources=$cache/wasm-sources

# Unpacks each Debian source package that is missing. A private list of sources, derived from the
# system's, leaves apt's own settings alone and needs no root.
fetch_sources() {
  local package missing=()
  for package; do [[ -d $sources/$package ]] || missing+=("$package"); done
  ((${#missing[@]})) || return 0

  local work=$sources/.download
  rm -rf "$work"
  mkdir -p "$work/lists/partial"
  # shellcheck disable=SC2016 # apt fills these in.
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
    'Identifier: Packages' 'Component: main' |
    grep -E "/debian(-security)?/ " | sort -u >"$work/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" source --download-only --only-source "${missing[@]}" >/dev/null)
  for package in "${missing[@]}"; do
    dpkg-source --no-check --no-copy --extract "$work/${package}_"*.dsc "$work/$package" &>/dev/null
    mv "$work/$package" "$sources/$package"
  done
  rm -rf "$work"
}

# Vite needs Node 20.19, which brought this feature. Debian 12 has Node 18.
node -e 'process.exit(+!process.features.require_module)' 2>/dev/null || install_tool nodejs 20 node
install_tool emscripten 4.0.9 emcc
# conda-forge pairs this Emscripten with a Binaryen that is too old for its optimiser.
install_tool binaryen 121 wasm-opt
fetch_sources fmtlib libjpeg-turbo libpng1.6 libstb libwebp libyaml nlohmann-json3 pcre2 \
  protozero qpdf tiff utf8proc zlib

emscripten=$cache/emscripten/lib/emscripten-4.0.9
export EM_LLVM_ROOT=$cache/emscripten/bin EM_BINARYEN_ROOT=$cache/binaryen
export EM_NODE_JS=$cache/emscripten/bin/node EMSDK_PYTHON=$cache/emscripten/bin/python3
# What ccache needs in order to cache files that use a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_COMPILERTYPE=clang CCACHE_DEPEND=1

if [[ ! -f build-wasm/build.ninja ]]; then
  launcher=$(command -v ccache || true)
  cmake -S . -B build-wasm -G Ninja --log-level=WARNING \
    --toolchain "$emscripten/cmake/Modules/Platform/Emscripten.cmake" \
    -DCMAKE_C_COMPILER_LAUNCHER="$launcher" -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" \
    -DOCTAVO_WASM_SOURCES="$sources"
fi
ninja -C build-wasm -j "$(nproc)" "$@"

[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --silent
npm run --silent build

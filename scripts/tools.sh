# Programs from conda-forge, each in a folder of its own in Octavo's cache.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/octavo
# Where scripts/wasm.sh puts Node, if the system's is too old.
PATH=$cache/nodejs/bin:$PATH

# install_tool NAME VERSION PROGRAM
install_tool() {
  [[ -x $cache/$1/bin/$3 ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba, to install $1 from conda-forge." >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$cache/$1" --override-channels -c conda-forge "$1=$2"
}

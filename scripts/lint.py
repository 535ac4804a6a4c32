"""Runs the formatters, linters and type checkers. `./dev lint` and `./dev format` call it."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import layers

TOOLS = Path(".venv/bin")


def run(*command: str | Path) -> bool:
    """Shows a tool's output only if it fails."""
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def project_files() -> list[str]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, text=True).split("\0")
    return [name for name in names if Path(name).is_file()]


def ending(files: Sequence[str], *endings: str) -> list[str]:
    return [file for file in files if file.endswith(endings)]


def has_scripts(files: Sequence[str]) -> bool:
    """Whether there is TypeScript to check, and the tools that `./dev test` installs for it."""
    ready = Path("node_modules").exists() or "CI" in os.environ
    return ready and bool(ending(files, ".ts", ".tsx", ".js", ".mjs", ".css"))


def includes_point_down(files: Sequence[str]) -> bool:
    found = [fault for file in files for fault in layers.faults(file, Path(file).read_bytes())]
    print(*found, sep="\n", end="\n" if found else "")
    return not found


def compile_commands(build: str) -> dict[str, dict[str, object]]:
    """A build's commands by source, less the precompiled header, which clang-tidy cannot read."""
    listing = Path(build, "compile_commands.json")
    commands = {}
    for entry in json.loads(listing.read_text(encoding="utf-8")) if listing.exists() else []:
        header = r"(-Xclang )?-include(-pch)? (-Xclang )?\S+cmake_pch\S+|-Winvalid-pch"
        compiler, *flags = shlex.split(re.sub(header, "", entry.pop("command")))
        if compiler.endswith("em++"):
            system = Path(compiler).with_name("cache") / "sysroot"
            flags += ["--target=wasm32-unknown-emscripten", f"--sysroot={system}"]
            flags += ["-isystem", f"{system}/include/compat"]
            compiler = "clang++"
        commands[entry["file"]] = entry | {"arguments": [compiler, *flags, "-w"]}
    return commands


def clang_tidy(sources: Sequence[str]) -> bool:
    commands = compile_commands("build-wasm") | compile_commands("build")
    if not Path("build-wasm").exists() and "CI" not in os.environ:
        sources = [source for source in sources if not source.startswith("js/")]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        listing = json.dumps(list(commands.values()))
        Path(folder, "compile_commands.json").write_text(listing, encoding="utf-8")
        tidy = [str(TOOLS / "clang-tidy"), "--quiet", "-p", folder]
        return all(list(pool.map(lambda source: run(*tidy, source), sources)))


def reference_is_current() -> bool:
    generated = subprocess.check_output(["build/bin/octavo-generate", "reference"])
    current = generated == Path("docs/stages.md").read_bytes()
    if not current:
        print("docs/stages.md is out of date. Run ./dev docs.")
    return current


def checks(files: Sequence[str], everything: bool) -> dict[str, Callable[[], bool]]:
    """By name, for the kinds of file that are present."""
    cpp, python = ending(files, ".cpp", ".hpp"), ending(files, ".py", ".pyi")
    typed = [file for file in python if not file.startswith(("tests/", "examples/"))]
    examples = [file for file in python if file.startswith("examples/")]
    found: dict[str, Callable[[], bool]] = {}
    if cpp:
        found["clang-format"] = lambda: run(TOOLS / "clang-format", "-n", "-Werror", *cpp)
        found["layers"] = lambda: includes_point_down(cpp)
        found["clang-tidy"] = lambda: clang_tidy(ending(cpp, ".cpp"))
    if python:
        found["ruff format"] = lambda: run(TOOLS / "ruff", "format", "--check", *python)
        found["ruff"] = lambda: run(TOOLS / "ruff", "check", *python)
    if typed:
        found["mypy"] = lambda: run(TOOLS / "mypy", *typed)
    if examples:
        # As users see the package: built, with the stubs of its stages.
        as_user = ["env", "MYPYPATH=build/python", str(TOOLS / "mypy"), "--cache-dir=build/mypy"]
        found["mypy on the examples"] = lambda: run(*as_user, *examples)
    if has_scripts(files):
        found["biome and tsc"] = lambda: run("npm", "run", "--silent", "lint")
    if everything:
        found["stage reference"] = reference_is_current
    return found


def reformat(files: Sequence[str]) -> bool:
    cpp, python = ending(files, ".cpp", ".hpp"), ending(files, ".py", ".pyi")
    return (
        (not cpp or run(TOOLS / "clang-format", "-i", *cpp))
        and (not python or run(TOOLS / "ruff", "format", *python))
        and (not has_scripts(files) or run("npm", "run", "--silent", "format"))
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lint", action="store_true")
    parser.add_argument("--format", action="store_true")
    parser.add_argument("files", nargs="*")
    args = parser.parse_args()
    files = args.files or project_files()
    if args.format:
        return not reformat(files)
    passed = True
    for name, check in checks(files, everything=not args.files).items():
        ok = check()
        print(f"{name}: {'passed' if ok else 'FAILED'}", flush=True)
        passed &= ok
    return not passed


if __name__ == "__main__":
    sys.exit(main())

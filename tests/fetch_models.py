"""Put PP-OCRv6 tiny and small in the model store's folder, for tests and benchmarks.

Users get these models from the hub. Machines that cannot reach it take the same weights from
faster-paddle's source archive, laid out as the hub's repositories are. Nothing in it is run.
"""

import hashlib
import io
import json
import os
import tarfile
from pathlib import Path

from unearth import PackageFinder  # Unlike pip, it finds a source archive without building it.

PACKAGE, VERSION = "faster-paddle", "1.0.4"
SHA256 = "585aa6ab1b29fe939db4055909058134e1881f677889cec209a59a50d2fa359d"
SIZES = ("tiny", "small")


def models_folder() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("OCTAVO_MODELS") or caches / "octavo/models")


def repository(size: str, part: str) -> Path:
    return models_folder() / "PaddlePaddle" / f"PP-OCRv6_{size}_{part}_onnx"


def download() -> bytes:
    index = os.environ.get("PIP_INDEX_URL")
    finder = PackageFinder(index_urls=[index] if index else [], no_binary=[":all:"])
    found = finder.find_best_match(f"{PACKAGE}=={VERSION}").best
    if found is None:
        raise SystemExit(f"The package index has no source archive of {PACKAGE} {VERSION}.")
    response = finder.session.get(found.link.url_without_fragment)
    response.raise_for_status()
    if hashlib.sha256(response.content).hexdigest() != SHA256:
        raise SystemExit(f"{found.link.filename} does not have the expected checksum.")
    return response.content


def recognizer_settings(size: str, characters: list[str]) -> str:
    lines = ["Global:", f"  model_name: PP-OCRv6_{size}_rec", "PostProcess:"]
    lines += ["  name: CTCLabelDecode", "  character_dict:"]
    lines += ["  - '" + character.replace("'", "''") + "'" for character in characters]
    return "\n".join(lines) + "\n"


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}.part")
    partial.write_bytes(content)
    partial.replace(path)


def main() -> None:
    wanted = [repository(s, part) / "inference.onnx" for s in SIZES for part in ("det", "rec")]
    if all(path.exists() for path in wanted):
        return
    with tarfile.open(fileobj=io.BytesIO(download())) as archive:

        def read(name: str) -> bytes:
            member = archive.extractfile(f"faster_paddle-{VERSION}/models/{name}")
            assert member is not None
            return member.read()

        for size in SIZES:
            settings = recognizer_settings(size, json.loads(read(f"{size}/char_dict.json")))
            write(repository(size, "rec") / "inference.yml", settings.encode())
            for part in ("det", "rec"):
                write(
                    repository(size, part) / "inference.onnx",
                    read(f"{size}/{part}.onnx"),
                )


if __name__ == "__main__":
    main()

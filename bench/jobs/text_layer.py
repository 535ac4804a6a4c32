"""Digital pages on one thread, beside bare PDFium, pypdfium2 and liteparse."""

import subprocess
import sys
import sysconfig
from pathlib import Path

from bench.harness import CORES, OCTAVO, ROOT, Bench, Command, Contender, environment, table

# Those with neither pictures nor broken fonts, which `octavo read` would check by OCR.
FILES = (
    "digital/airline-traffic-statement.pdf",
    "digital/essay.pdf",
    "awkward/chinese-tables.pdf",
    "awkward/table-rotate90.pdf",
    "awkward/two-columns.pdf",
)
REPEATS = 30
PEERS = ROOT / "bench/peers"


def bare_pdfium(bench: Bench) -> Path:
    library = Path(sysconfig.get_path("platlib")) / "pypdfium2_raw"
    program = bench.work / "bare-pdfium"
    compiler: Command = ["c++", "-std=c++20", "-O2", f"-I{ROOT}/src", PEERS / "bare_pdfium.cpp"]
    linking = [f"-L{library}", "-lpdfium", f"-Wl,-rpath,{library}"]
    subprocess.run([*compiler, *linking, "-o", program], check=True)
    return program


def run(bench: Bench) -> None:
    files = [bench.corpus(name) for name in FILES] * REPEATS
    bare = bare_pdfium(bench)
    pages = len(subprocess.check_output([bare, *files]).split())
    layer = bench.work / "layer.json"
    layer.write_text('[{"type": "PdfToDocument"}]')
    liteparse = environment("liteparse", "liteparse==2.18.0")

    def contender(name: str, *command: str | Path) -> Contender:
        # On one core, so that a worker process gains nothing from a second.
        return Contender(name, [["taskset", "-c", str(CORES[0]), *command, *files]])

    results = bench.race(
        [
            contender("bare PDFium, from C++", bare),
            contender("octavo, PdfToDocument", OCTAVO, "run", layer),
            contender("octavo read", OCTAVO, "read"),
            contender("octavo read, as JSON", OCTAVO, "read", "--format", "jsonl"),
            contender("pypdfium2", sys.executable, PEERS / "text_layer.py", "pypdfium2"),
            contender("liteparse", liteparse, PEERS / "text_layer.py", "liteparse"),
            Contender("octavo read, every core", [[OCTAVO, "read", *files]]),
        ],
        rounds=2,
    )
    table(
        [
            {
                "": result.name,
                "ms a page": f"{1000 * result.seconds / pages:.2f}",
                "CPU ms": f"{1000 * result.cpu_seconds / pages:.2f}",
                "CPU over the first's": f"{result.cpu_seconds / results[0].cpu_seconds:.2f}",
                "peak MB": f"{result.peak_mb:.0f}",
            }
            for result in results
        ]
    )

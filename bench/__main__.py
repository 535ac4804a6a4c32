"""Time Octavo beside its peers, on the same inputs and cores."""

import argparse
import importlib
import os
import pkgutil
import tempfile
from pathlib import Path

from bench import jobs
from bench.harness import ROOT, Bench, Unavailable


def main() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    modules = {
        found.name.replace("_", "-"): importlib.import_module(f"bench.jobs.{found.name}")
        for found in pkgutil.iter_modules(jobs.__path__)
    }
    titles = {name: (module.__doc__ or "").splitlines()[0] for name, module in modules.items()}
    default = [name for name, module in modules.items() if getattr(module, "DEFAULT", True)]
    listing = [f"  {n:14}{'*' if n in default else ' '} {title}" for n, title in titles.items()]
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog="\n".join(["jobs (* by default):", *listing]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("jobs", nargs="*", metavar="JOB")
    parser.add_argument("--corpus", type=Path, default=ROOT.parent / "shared" / "corpus")
    parser.add_argument("--rounds", type=int, default=1, help="turns for each; the best counts")
    parser.add_argument("--only", default="", help="run only contenders with this in their name")
    parser.add_argument("--case", default="", help="in width, only cases with this in their name")
    args = parser.parse_args()
    if unknown := [name for name in args.jobs if name not in modules]:
        parser.error(f"there is no job {unknown[0]}; choose from {', '.join(modules)}")

    for name in args.jobs or default:
        print(f"\n## {name}: {titles[name]}", flush=True)
        with tempfile.TemporaryDirectory() as work:
            try:
                bench = Bench(args.corpus.resolve(), Path(work), args.rounds, args.only, args.case)
                modules[name].run(bench)
            except Unavailable as reason:
                print(f"Not run: {reason}")


if __name__ == "__main__":
    main()

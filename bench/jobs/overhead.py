"""What Python adds to the shell's time, and what Spark adds to Python's once started."""

from collections.abc import Mapping, Sequence
from statistics import median

from bench.harness import Bench, measure, table
from bench.main_pipeline import PAGES, found, octavo, report, scans, shell

DEFAULT = False

ROUNDS = 3


def compare(heading: str, seconds: Mapping[str, Sequence[float]]) -> None:
    """Against the first. Medians, as the best round would hide a slow first job on Spark."""
    base = median(next(iter(seconds.values())))
    table(
        [
            {
                heading: name,
                "each round, s": " ".join(f"{one:.2f}" for one in rounds),
                "ms a page": f"{1000 * median(rounds) / PAGES:.0f}",
                "adds": f"{median(rounds) / base - 1:+.1%}",
            }
            for name, rounds in seconds.items()
        ]
    )


def run(bench: Bench) -> None:
    files = scans(bench)
    rounds = max(ROUNDS, bench.rounds)
    measure(shell(bench, files.one_page))  # So that nobody is timed fetching the model.

    pair = shell(bench, files.book), octavo("python", files.book)
    turns = [[measure(one) for one in pair] for _ in range(rounds)]
    compare("whole process", {r[0].name: [x.seconds for x in r] for r in zip(*turns, strict=True)})

    started = measure(
        octavo("python,spark", files.book, "--warm-up", files.warm_up, f"--rounds={rounds}")
    )
    compare("once started", report(started)["seconds"])
    if any(found(result) != found(started) for result in turns[0]):
        raise SystemExit("The shell, Python and Spark found different words or entities.")

"""Threads, signals and laziness."""

import itertools
import threading

import pytest

from octavo import Stage
from samples import ROOT, Shout, run_script


def test_stream_reads_only_a_little_ahead():
    numbers = itertools.count()
    rows = Shout().stream(({"text": str(n)} for n in numbers), threads=2)
    assert [row["shout"] for row in itertools.islice(rows, 3)] == ["0!", "1!", "2!"]
    rows.close()
    assert next(numbers) < 40


def test_an_inputs_own_exception_reaches_the_caller():
    def rows():
        yield {"text": "a"}
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        Shout().transform(rows())


def test_the_gil_is_released():
    """Two workers and another thread meet while `transform` waits, which they could not do else."""
    meeting = threading.Barrier(3, timeout=60)

    class Meet(Stage):
        def apply(self, text: str) -> int:
            return meeting.wait()

    other = threading.Thread(target=meeting.wait)
    other.start()
    rows = Meet().transform([{"text": "a"}, {"text": "b"}], threads=2)
    other.join()
    assert {row["meet"] for row in rows} < {0, 1, 2}


def test_ctrl_c_stops_a_native_run():
    """The input never ends, and the signal comes while the workers are in Tesseract."""
    script = """
import itertools, os, signal, sys, threading
from octavo import *
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
rows = PipelineModel([PdfDataToImage(), TesseractOcr()]).stream(itertools.repeat(sys.argv[1]))
try:
    sum(1 for _ in rows)
except KeyboardInterrupt:
    print("stopped", len(os.listdir("/proc/self/task")))
"""
    word, threads = run_script(script, ROOT / "examples/letter.pdf", timeout=60).split()
    assert word == "stopped" and int(threads) <= 2


def test_the_interpreter_can_end_in_the_middle_of_a_run():
    script = """
import itertools, time
from octavo import *
class Slow(Stage):
    def apply(self, text: str) -> str:
        time.sleep(0.01)
        return text
rows = Slow().stream(itertools.repeat({"text": "a"}))
next(rows)
"""
    run_script(script, timeout=60)


def test_works_beside_the_users_own_engines_and_after_a_fork(folder):
    script = """
import multiprocessing, sys
import onnxruntime, pypdfium2
from octavo import *
mine = pypdfium2.PdfDocument(sys.argv[1])
def read(path):
    return [row["image"].to_numpy().shape for row in PdfDataToImage().transform(path)]
shapes = read(sys.argv[1])
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(read, [sys.argv[1]] * 8) == [shapes] * 8
assert read(sys.argv[1]) == shapes
(row,) = Ner(model="dslim/bert-base-NER").transform({"text": "I met Helena Marsh."})
assert row["ner"].entities[0].word == "Helena Marsh", row
assert mine[1].render().width > 0 and onnxruntime.get_available_providers()
"""
    run_script(script, folder / "a.pdf", timeout=120)

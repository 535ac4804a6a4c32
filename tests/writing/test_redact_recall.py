"""What the defaults remove from generated documents, and what they leave."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from planted import KINDS, Score, plant, read_back
from readers import octavo


def measure(folder, seeds, locales):
    (folder / "in").mkdir()
    documents = {
        seed: plant(folder / f"in/{seed}.pdf", seed, KINDS[seed % len(KINDS)], locales)
        for seed in seeds
    }
    octavo("redact", folder / "in", "-o", folder / "out")
    score = Score()
    results = [folder / f"out/{seed}.pdf" for seed in documents]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        readings = pool.map(read_back, documents.values(), results)
        for document, reading in zip(documents.values(), readings, strict=True):
            score.add(document, *reading)
    print(score)
    return score


def check(score):
    assert score.recall("numbers") >= 0.99, score
    assert score.recall("names") >= 0.95, score
    assert score.recall("addresses") >= 0.9, score
    assert score.kept() >= 0.98, score.lost


def test_each_kind_of_document(tmp_path):
    check(measure(tmp_path, range(8), ["en_US"]))


@pytest.mark.slow
def test_seeds_and_names_that_no_rule_was_written_for(tmp_path):
    locales = ["en_US", "en_IE", "en_IN", "en_NZ", "es_MX", "fr_FR", "it_IT", "nl_NL", "sv_SE"]
    check(measure(tmp_path, range(9100, 9150), locales))

from random import Random

import pytest

WORDS = {
    "sport": ["meci", "meciul", "gol", "goluri", "echipa", "echipele", "antrenor", "stadion"],
    "bani": ["factura", "facturile", "plata", "plăți", "bancă", "cont", "conturi", "credit"],
    "vreme": ["ploaie", "ploi", "soare", "vânt", "vântul", "ninsoare", "grade", "nori"],
}
FILLER = ["azi", "mâine", "ieri", "iar", "poate", "acum", "aici", "mult", "puțin", "foarte"]


@pytest.fixture(scope="session")
def topics():
    """Distinct short texts of three unequal labels, noisy enough for mistakes."""
    random = Random(0)
    every = [word for words in WORDS.values() for word in words]
    return [
        (" ".join([*random.sample(words, 1), *random.sample(every + FILLER, 4), f"n{n}"]), label)
        for (label, words), size in zip(WORDS.items(), (80, 50, 30), strict=True)
        for n in range(size)
    ]

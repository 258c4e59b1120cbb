import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rotext.bayes.keys import Index, Kind, kinds_of, pair_keys, piece_keys, string_keys

# Neighbours share their leading bits, which is the index's hard case.
KEYS = st.one_of(st.integers(0, 40), st.integers(0, 2**64 - 2))


@given(st.sets(KEYS), st.lists(KEYS))
def test_index_finds_what_a_dictionary_does(stored, wanted):
    rows = {key: row for row, key in enumerate(sorted(stored))}
    found = Index(np.array(sorted(stored), np.uint64)).find(np.array(wanted, np.uint64))
    assert list(zip(*found, strict=True)) == [
        (i, rows[k]) for i, k in enumerate(wanted) if k in rows
    ]


@given(st.lists(st.text("abă", min_size=1, max_size=8), max_size=6))
def test_pieces_are_equal_exactly_when_their_letters_are(words):
    expected = [
        (owner, f"<{word}>"[start : start + size])
        for owner, word in enumerate(words)
        for start in range(len(word) + 2)
        for size in range(3, 7)
        if start + size <= len(word) + 2
    ]
    owners, keys = piece_keys(words)
    letters = [piece for _, piece in expected]
    assert owners.tolist() == [owner for owner, _ in expected]
    assert kinds_of(keys).tolist() == list(map(len, letters))
    assert len(set(zip(keys, letters, strict=True))) == len(set(keys)) == len(set(letters))


def test_a_pair_has_an_order():
    terms = string_keys(["nu", "recomanda"], Kind.TERM)
    forwards, backwards = pair_keys(terms, terms[::-1])
    assert forwards != backwards

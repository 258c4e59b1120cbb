from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotext import Document
from rotext.bayes.bags import Bags
from rotext.model import chunks
from rotext.model.glossary import Glossary
from rotext.model.reader import Reader
from rotext.model.settings import Settings
from rotext.romanian import fold, tokenize

RAW = st.lists(st.sampled_from([b"a", b"abcdefgh", b"\0", b"\xff", b" ", b"\n", b"\r", b"\x1c"]))
TEXT = st.text("aăB-.!\u200b \n\xa0", max_size=30)


@given(st.lists(RAW.map(b"".join), max_size=5), st.sampled_from([1, 19]), st.integers(0, 30))
def test_chunks_are_those_of_split_however_crowded_the_table(texts, slot_bits, first_chunks):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "_SLOT_BITS", slot_bits)
        patch.setattr(chunks, "_FIRST_CHUNKS", first_chunks)
        cutter, numbered = chunks.Chunks(), []
        for text in texts * 2:
            _, numbers, new = cutter.cut(text)
            numbered += new.split()
            assert [numbered[number] for number in numbers] == text.split()


def test_a_chunk_is_new_only_once():
    cutter = chunks.Chunks()
    assert cutter.cut(b"factura factura").new == b"factura"
    assert cutter.cut(b"factura\nplata").new == b"plata"


def contents(bags):
    names = list(bags.forms)
    words = Counter(zip(bags.word_documents, map(names.__getitem__, bags.words), strict=True))
    ends = zip(bags.pair_documents, bags.lefts, bags.rights, strict=True)
    return words, {(document, names[left], names[right]) for document, left, right in ends}


@given(st.lists(st.builds(Document, TEXT, subject=TEXT), min_size=1, max_size=4))
def test_a_bag_holds_its_documents_tokens_and_survives_the_ledger(documents):
    bags = Reader(Settings(), Glossary()).read(documents)
    tokens = [(i, t) for i, d in enumerate(documents) for t in tokenize(fold(d.content))]
    assert contents(bags)[0] == Counter(tokens)
    unpacked = Bags.unpack(Reader(Settings(), Glossary()).forms, list(bags.pack()))
    assert contents(unpacked) == contents(bags)


def test_pairs_mark_the_edges_the_subject_and_the_opening():
    bags = Reader(Settings(), Glossary()).read([Document("c d", subject="a b")])
    assert {f"{left} {right}".replace("\t", "") for _, left, right in contents(bags)[1]} == {
        *("edge a", "a b", "b c", "c d", "d edge", "subject a", "subject b", "opening a")
    }

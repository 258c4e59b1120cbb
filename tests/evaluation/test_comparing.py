from itertools import product

import pytest

import rotext
from rotext.evaluation.comparing import _rows
from rotext.evaluation.results import Difference
from rotext.evaluation.wording import lemma_verdict, percent


@pytest.fixture(scope="module")
def comparison(topics):
    return rotext.compare(iter(topics), folds=2, seed=3)


def names(comparison):
    return [(row.method, row.analyzer, row.pieces) for row in comparison.rows]


def timeless(row):
    left_out = ("train_seconds", "classify_seconds", "against")
    return {name: value for name, value in row.to_dict().items() if name not in left_out}


def test_rows_differ_in_the_analyzer_alone_and_end_with_the_default(comparison):
    analyzers = ["raw", "folded", "stem", "spacy", "lemma"]
    plain = product(["classic", "weighted"], analyzers, [False])
    assert names(comparison) == [*plain, ("weighted", "lemma", True)]
    assert comparison.rows[4].vocabulary < comparison.rows[0].vocabulary


def test_a_row_is_what_evaluate_gives(comparison, topics):
    assert timeless(comparison.rows[-1]) == timeless(rotext.evaluate(topics, folds=2, seed=3))
    stem = rotext.evaluate(topics, folds=2, seed=3, method="classic", analyzer="stem")
    assert timeless(comparison.rows[2]) == timeless(stem)


def test_differences_are_against_the_same_method(comparison):
    f1 = {(row.method, row.analyzer): row.macro_f1 for row in comparison.rows[:-1]}
    for row, baseline in product(comparison.rows, ["raw", "folded"]):
        expected = row.macro_f1 - f1[row.method, baseline]
        assert row.against[baseline].macro_f1 == pytest.approx(expected)


def test_lemmas_win_where_only_the_inflection_is_new():
    nouns = {"bani": ["factur", "tax", "plat", "sum"], "casa": ["lamp", "oglind", "sob", "cratiț"]}

    def inflected(endings):
        return [
            (f"{stem}{ending} {n}", label)
            for label, stems in nouns.items()
            for stem, ending, n in product(stems, endings, range(3))
        ]

    result = rotext.compare(inflected(["ă"]), test=inflected(["elor", "ele"]), analyzer="lemma")
    for method, sentence in result.summary.items():
        assert sentence.startswith(f"With the {method} method, lemmatising gained")
        assert "noise" not in sentence
    assert list(result.summary) == ["classic", "weighted"]


@pytest.mark.parametrize(
    ("options", "methods", "analyzers", "last"),
    [
        ({"method": "classic", "analyzer": "stem"}, ["classic"], ["stem"], []),
        ({"analyzer": "raw", "pieces": False}, ["classic", "weighted"], [], []),
        ({"method": "weighted"}, ["weighted"], ["stem", "spacy"], [("weighted", "lemma", True)]),
    ],
)
def test_options_narrow_the_rows(topics, options, methods, analyzers, last):
    expected = [*product(methods, ["raw", "folded", *analyzers, "lemma"], [False]), *last]
    assert names(rotext.compare(topics, **options)) == expected


def test_a_pipeline_is_added_to_the_rest_if_it_is_installed(topics):
    analyzers = [
        row.analyzer for row in _rows({"analyzer": "spacy:ro_absent", "method": "classic"})
    ]
    assert analyzers == ["raw", "folded", "stem", "spacy", "spacy:ro_absent", "lemma"]
    with pytest.raises(rotext.ModelError, match="no spaCy pipeline named 'ro_absent'"):
        rotext.compare(topics, analyzer="spacy:ro_absent")


def test_workers_change_no_figure(mails):
    options = {"method": "classic", "analyzer": "lemma", "folds": 2}
    alone, shared = (rotext.compare(mails, workers=n, **options).rows for n in (1, 2))
    assert list(map(timeless, alone)) == list(map(timeless, shared))


def test_the_sentence_says_gain_loss_and_noise():
    against = {"raw": Difference(0.0312, 0.0002, False), "folded": Difference(-0.004, 0.41, True)}
    assert lemma_verdict("classic", against) == (
        "With the classic method, lemmatising gained 3.1 points against raw (p < 0.001) "
        "and lost 0.4 points against folded (within noise, p = 0.410)."
    )
    assert "made no difference" in lemma_verdict("classic", {"raw": Difference(0, 1, True)})


def test_a_share_is_not_rounded_to_all_or_nothing():
    assert list(map(percent, [0, 1e-6, 0.99999, 1])) == ["0.0%", "0.1%", "99.9%", "100.0%"]

"""The figures of `evaluate`, against scikit-learn's and SciPy's for the same predictions."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binomtest, permutation_test
from sklearn import metrics as outside
from sklearn.calibration import calibration_curve

import rotext
from rotext.evaluation.dataset import Dataset, read_examples
from rotext.evaluation.insights import Detail
from rotext.evaluation.metrics import _average, _label_metrics, measure, wilson
from rotext.evaluation.outcome import Outcome
from rotext.evaluation.paired import paired_difference


def wilson_by_scipy(count, total):
    return (
        approx(tuple(binomtest(count, total).proportion_ci(method="wilson"))) if total else (0, 1)
    )


@pytest.fixture(scope="module", params=["weighted", "classic"])
def on_mail(request, mails):
    model = rotext.Classifier.train(mails[::2], method=request.param)
    tests = mails[1::2] + mails[1:100:2]  # The copies tie.
    truths = np.array([mail.label for mail in tests])
    return rotext.evaluate(tests, model=model), truths, list(model.classify_many(tests))


@pytest.mark.parametrize("tested", [("sport", "bani", "vreme"), ("bani",), ("sport", "nou")])
def test_label_figures_are_those_of_scikit_learn(topics, tested):
    model = rotext.Classifier.train(topics[::2])
    tests = [
        pair for pair in [*topics[1::2], ("gol", "nou"), ("meci gol", "bani")] if pair[1] in tested
    ]
    texts, truths = zip(*tests, strict=True)
    guesses = [prediction.label for prediction in model.classify_many(texts)]
    result = rotext.evaluate(tests, model=model)
    expected = outside.classification_report(truths, guesses, output_dict=True, zero_division=0)
    matrix = outside.confusion_matrix(truths, guesses)

    assert 0 < expected["accuracy"] < 1
    assert result.accuracy == approx(expected["accuracy"])
    assert list(result.labels) == sorted({*truths, *guesses})
    assert [list(row.values()) for row in result.confusion.values()] == matrix.tolist()
    for place, (label, ours) in enumerate(result.labels.items()):
        figures = [ours.precision, ours.recall, ours.f1, ours.support]
        assert figures == approx(list(expected[label].values()))
        intervals = ours.precision_interval, ours.recall_interval
        for interval, total in zip(intervals, (matrix.sum(0), matrix.sum(1)), strict=True):
            assert interval == wilson_by_scipy(matrix[place, place], total[place])
    for average in ("macro", "weighted"):
        ours = [getattr(result, f"{average}_{name}") for name in ("precision", "recall", "f1")]
        assert ours == approx(list(expected[f"{average} avg"].values())[:3])
    assert result.auc is None


def test_the_intervals_of_averages_hold_the_true_value_19_times_in_20(topics):
    model = rotext.Classifier.train(topics[::8])
    whole, random = rotext.evaluate(topics, model=model), np.random.default_rng(0)
    data = Dataset.of(read_examples(topics, "test on", None))
    outcome = Outcome.of(model, data, np.arange(len(topics)), Detail.NONE)
    held = []
    for _ in range(400):
        drawn = random.integers(len(topics), size=len(topics))
        arrays = {k: v[drawn] for k, v in vars(outcome).items() if isinstance(v, np.ndarray)}
        sample = measure(replace(outcome, **arrays), data.labels)
        held.append(
            [
                low <= getattr(whole, name) <= high
                for name in ("macro_precision", "macro_recall", "weighted_precision")
                for low, high in [getattr(sample, f"{name}_interval")]
            ]
        )
    assert np.mean(held, axis=0) == approx(0.96, abs=0.03)
    assert whole.weighted_recall_interval == whole.accuracy_interval


def test_auc_and_recall_at_a_rate_are_those_of_scikit_learn(on_mail):
    result, truths, predictions = on_mail
    odds = [p.scores["spam"] - p.scores["ham"] for p in predictions]
    rates, recalls, _ = outside.roc_curve(truths == "spam", odds, drop_intermediate=False)
    assert result.positive_label == "spam"
    assert result.auc == approx(outside.roc_auc_score(truths == "spam", odds))
    assert {point.false_positive_rate: point.recall for point in result.recall_at_fpr} == approx(
        {rate: recalls[rates <= rate].max() for rate in (0.01, 0.001)}
    )


def test_calibration_error_agrees_with_scikit_learns_bins(on_mail):
    result, truths, predictions = on_mail
    confidences = [p.probability for p in predictions]
    right, said = calibration_curve(
        truths == [p.label for p in predictions], confidences, n_bins=10, strategy="uniform"
    )
    sizes = np.histogram(confidences, 10, (0, 1))[0]
    expected = np.average(abs(right - said), weights=sizes[sizes > 0])
    assert result.expected_calibration_error == approx(expected)


def test_sure_verdicts_are_counted(on_mail):
    result, truths, predictions = on_mail
    sure = np.array([p.label if p.sure else "" for p in predictions])
    assert result.sure.coverage == approx((sure != "").mean())
    assert result.sure.precision == approx((sure == truths)[sure != ""].mean())
    assert result.spam.ham_lost == approx((sure[truths == "ham"] == "spam").mean())
    assert result.spam.spam_missed == approx((sure[truths == "spam"] != "spam").mean())


@given(st.integers(1, 10_000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))))
def test_wilson_is_that_of_scipy_and_holds_its_share(counts):
    low, high = wilson(*counts)
    assert (low, high) == wilson_by_scipy(*counts)
    assert 0 <= low <= counts[0] / counts[1] <= high <= 1


@pytest.mark.parametrize("seed", range(4))
def test_the_paired_test_agrees_with_an_exact_one(seed):
    random = np.random.default_rng(seed)
    truths = random.integers(3, size=40)
    theirs = np.where(random.random(40) < 0.3, random.integers(4, size=40), truths)
    ours = theirs.copy()
    ours[:7] = np.where(random.random(7) < 0.5, truths[:7], (theirs[:7] + 1) % 3)

    def gain(first, second):
        a, b = (np.r_[start, theirs[7:]] for start in (first, second))
        return outside.f1_score(truths, a, average="macro") - outside.f1_score(
            truths, b, average="macro"
        )

    exact = permutation_test((ours[:7], theirs[:7]), gain, permutation_type="samples")
    found = paired_difference(truths, np.arange(40), ours, theirs, seed)
    assert found.macro_f1 == approx(exact.statistic)
    assert found.p_value == approx(exact.pvalue, abs=0.03)


def test_copies_of_one_example_are_one_piece_of_evidence():
    truths = np.arange(100) % 2
    worse = np.where(np.arange(100) < 60, 0, truths)
    distinct, copies = np.arange(100), np.where(worse != truths, 1, np.arange(100))
    assert paired_difference(truths, distinct, truths, worse, 0).p_value < 0.001
    assert paired_difference(truths, copies, truths, worse, 0).within_noise


def test_equal_verdicts_do_not_differ():
    truths = np.arange(10) % 2
    found = paired_difference(truths, np.arange(10), truths, truths, 0)
    assert (found.macro_f1, found.p_value, found.within_noise) == (0, 1, True)


def test_the_interval_of_an_average_holds_with_many_small_labels():
    chances, random = np.linspace(0.5, 1, 30), np.random.default_rng(0)
    held, ones = 0, np.ones(30, np.intp)
    for rights in random.binomial(3, chances, (400, 30)).tolist():
        labels = [_label_metrics(right, 3, 3) for right in rights]
        low, high = _average(labels, 3 * ones, ones).recall_interval
        held += low <= chances.mean() <= high
    assert held / 400 == approx(0.96, abs=0.025)

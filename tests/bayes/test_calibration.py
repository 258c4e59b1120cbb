import numpy as np
import pytest

from rotext.bayes.calibration import softmax
from rotext.bayes.train_calibration import train_calibration

SPAM = 1


def sample(size, gap, seed=0):
    """Two normal classes, whose true log-odds are `gap` times the margin."""
    chance = np.random.default_rng(seed)
    labels = np.arange(size) % 2
    margins = chance.normal((labels - 0.5) * gap)
    return np.column_stack([-margins, margins]), labels


@pytest.mark.parametrize("gap", [0.5, 2, 4])
def test_finds_the_true_probabilities(gap):
    margins, labels = sample(6000, gap)
    found = softmax(train_calibration(margins, labels, 3, False).logits(margins))[:, SPAM]
    assert np.abs(found - 1 / (1 + np.exp(-gap * margins[:, SPAM]))).mean() < 0.015


def test_a_rare_label_is_found_as_often_with_a_truer_probability():
    def one_in_a_hundred(seed):
        margins, labels = sample(100_000, 4, seed)
        is_kept = (labels == 0) | (np.arange(len(labels)) % 200 == 1)
        return margins[is_kept], labels[is_kept]

    margins, labels = one_in_a_hundred(1)
    favoured, honest = (
        softmax(train_calibration(*one_in_a_hundred(0), 3, is_sample).logits(margins))[:, 1]
        for is_sample in (False, True)
    )
    is_found = honest > 0.5
    assert (is_found == (favoured > 0.5)).all()
    right = labels[is_found].mean()
    assert abs(honest[is_found].mean() - right) < (favoured[is_found].mean() - right) / 2
    assert labels[honest > 0.9].mean() > 0.9


def sure_spam(spam=None, min_precision=None):
    calibration = train_calibration(*sample(6000, 4), 3, False)
    margins, labels = sample(100_000, 4, seed=1)
    cutoff = calibration.cutoffs(2, spam, min_precision)[SPAM]
    return softmax(calibration.logits(margins))[:, SPAM] > cutoff, labels


def test_a_sure_spam_seldom_loses_new_ham():
    is_sure, labels = sure_spam(spam=SPAM)
    assert is_sure[labels != SPAM].mean() <= 0.002
    assert is_sure[labels == SPAM].mean() > 0.7


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("gap", "least_caught"), [(2, 0), (3, 0), (4, 0.5), (6, 0.75)])
def test_spam_that_was_left_among_the_ham_does_not_stop_the_filter(gap, least_caught, seed):
    margins, labels = sample(3000, gap, seed)
    labels[np.flatnonzero(labels == SPAM)[:30]] = 1 - SPAM
    calibration = train_calibration(margins, labels, 3, False)
    margins, labels = sample(100_000, gap, seed=9)
    is_sure = (
        softmax(calibration.logits(margins))[:, SPAM] > calibration.cutoffs(2, SPAM, None)[SPAM]
    )
    assert is_sure[labels != SPAM].mean() <= 0.002
    assert is_sure[labels == SPAM].mean() >= least_caught


@pytest.mark.parametrize("gap", [2, 2.5, 3, 3.5])
@pytest.mark.parametrize("spam", [500, 3000, 10_000])
def test_ham_that_is_really_like_spam_is_not_taken_for_misfiled(gap, spam):
    chance = np.random.default_rng(0)

    def columns(margins):
        return np.column_stack([-margins, margins])

    labels = np.repeat([1 - SPAM, SPAM], [1000, spam])
    margins = chance.normal((labels - 0.5) * gap, np.where(labels == SPAM, 0.7, 1))
    calibration = train_calibration(columns(margins), labels, 3, False)
    new_ham = softmax(calibration.logits(columns(chance.normal(-gap / 2, 1, 100_000))))
    assert (new_ham[:, SPAM] > calibration.cutoffs(2, SPAM, None)[SPAM]).mean() <= 0.002


def test_a_low_precision_makes_no_spam_sure_under_the_usual_cutoff():
    margins, labels = sample(3000, 6)
    labels[np.flatnonzero(labels == SPAM)[:300]] = 1 - SPAM
    assert train_calibration(margins, labels, 3, False).cutoffs(2, SPAM, 0.7)[SPAM] == 0.9


def test_two_lost_mails_that_were_corrected_do_not_lower_the_cutoff():
    margins, labels = sample(400, 5)
    labels[np.argsort(-margins[:, SPAM])[:2]] = 1 - SPAM
    assert train_calibration(margins, labels, 3, False).cutoffs(2, SPAM, None)[SPAM] >= 0.99


@pytest.mark.parametrize("precision", [0.99, 0.997])
def test_a_promised_precision_holds_on_new_examples(precision):
    is_sure, labels = sure_spam(min_precision=precision)
    assert (labels[is_sure] == SPAM).mean() >= precision


@pytest.mark.parametrize(
    ("size", "floor"), [(10, 0.9995), (40, 0.998), (100, 0.995), (200, 0.99), (400, 0.99)]
)
def test_a_small_model_is_wary_of_calling_spam(size, floor):
    labels = np.arange(size) % 2
    calibration = train_calibration(2 * np.eye(2)[labels] - 1, labels, 3, False)
    assert calibration.cutoffs(2, SPAM, None).tolist() == pytest.approx([0.9, floor])


@pytest.mark.parametrize(("ham", "floor"), [(20, 0.99992), (200, 0.998)])
def test_ham_that_is_outnumbered_raises_the_floor_most_if_it_is_few(ham, floor):
    labels = np.repeat([1 - SPAM, SPAM], [ham, 5 * ham])
    calibration = train_calibration(2 * np.eye(2)[labels] - 1, labels, 3, False)
    assert calibration.cutoffs(2, SPAM, None)[SPAM] == pytest.approx(floor)


def test_few_examples_promise_nothing():
    calibration = train_calibration(*sample(100, 12), 3, False)
    assert calibration.cutoffs(2, None, 0.99).tolist() == [1, 1]
    assert calibration.coverage(calibration.cutoffs(2, None, 0.9)) == 1


def test_the_best_label_is_as_often_right_as_it_claims_even_if_the_others_are_misranked():
    chance = np.random.default_rng(0)
    margins = chance.normal(size=(4000, 6))
    likeliest = (2 * margins + chance.gumbel(size=margins.shape)).argmax(axis=1)
    is_right = likeliest == margins.argmax(axis=1)
    labels = np.where(is_right, likeliest, margins.argmin(axis=1))
    calibration = train_calibration(margins, labels, 3.0, is_sample=True)
    right = (calibration.guesses == calibration.truths).mean()
    assert calibration.confidences.mean() == pytest.approx(right, abs=0.03)

"""Results in words, for the terminal and the report alike."""

from collections.abc import Sequence

from rotext.evaluation.results import Difference, Evaluation, Interval, Metrics, Plan, SureVerdicts

_MOST_LISTED = 10
_LONGEST_LABEL = 50


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def shortened(label: str) -> str:
    """In the middle, as nested folders differ at their ends."""
    return label if len(label) <= _LONGEST_LABEL else f"{label[:19]}…{label[-30:]}"


def percent(share: float, digits: int = 1) -> str:
    """Never rounded to all or nothing, unless it is."""
    step = 10 ** -(digits + 2)
    return f"{min(max(share, step), 1 - step) if 0 < share < 1 else share:.{digits}%}"


def between(interval: Interval, digits: int = 1) -> str:
    return f"{percent(interval[0], digits)[:-1]}–{percent(interval[1], digits)}"


def points(difference: Difference) -> str:
    return f"{100 * difference.macro_f1:+z.1f}"


def p_value(difference: Difference) -> str:
    return "p < 0.001" if difference.p_value < 0.001 else f"p = {difference.p_value:.3f}"


def tested_on(plan: Plan, examples: int) -> str:
    count = f"{examples:,} example{'s' * (examples != 1)}"
    return {
        "holdout": f"a hold-out of {count}",
        "date": f"the newest {count}",
        "folds": f"{count} in {plan.folds} folds",
        "test": f"a test set of {count}",
        "model": f"a test set of {count}",
    }[plan.kind]


def verdict(metrics: Metrics, plan: Plan, overlap: int | None) -> str:
    caveat = f", but {overlap:,} of them had been trained on" if overlap else ""
    return (
        f"On {tested_on(plan, metrics.examples)}, accuracy is {percent(metrics.accuracy)} "
        f"and macro-F1 is {percent(metrics.macro_f1)}{caveat}."
    )


def lemma_verdict(method: str, against: dict[str, Difference]) -> str:
    changes = (_change(difference, baseline) for baseline, difference in against.items())
    return f"With the {method} method, lemmatising {' and '.join(changes)}."


def unpromised(precision: float, labels: Sequence[str]) -> str:
    return (
        f"the data is too small or too mixed to promise a precision of {precision:g} for "
        f"{listed(labels)}, which will never be sure; add examples or ask for less"
    )


def facts(result: Evaluation) -> list[tuple[str, str]]:
    """The figures that belong to no single label, each with its name."""
    lines = [("accuracy", _share(result.accuracy, result.accuracy_interval))]
    if result.auc is not None:
        lines.append(("AUC", f"{result.auc:.5f}"))
    lines += [
        (
            f"recall of {shortened(result.positive_label or '')} "
            f"at {point.false_positive_rate * 100:g}% false positives "
            f"(at most {point.false_positives:,})",
            _share(point.recall, point.recall_interval),
        )
        for point in result.recall_at_fpr
    ]
    lines.append(("expected calibration error", f"{result.expected_calibration_error:.3f}"))
    lines += sure_facts(result.sure)
    spam = result.spam
    if spam and spam.ham_lost is not None:
        lost = _count(spam.ham_lost, spam.ham_lost_interval, spam.ham)
        lines.append(("ham lost to sure verdicts", lost))
    if spam and spam.spam_missed is not None:
        missed = _count(spam.spam_missed, spam.spam_missed_interval, spam.spam)
        lines.append(("spam missed by sure verdicts", missed))
    if result.split.kind in ("test", "model"):
        overlap = "unknown" if result.overlap is None else f"{result.overlap:,}"
        lines.append(("test examples that were trained on", overlap))
    return lines


def sure_facts(sure: SureVerdicts) -> list[tuple[str, str]]:
    asked = f" at a precision of {sure.min_precision:g}" if sure.min_precision else ""
    lines = [(f"coverage of sure verdicts{asked}", percent(sure.coverage))]
    if sure.min_precision:
        lines.append(("coverage without --min-precision", percent(sure.default_coverage)))
    if sure.precision is not None:
        lines.append(
            ("precision of sure verdicts", _share(sure.precision, sure.precision_interval))
        )
    return lines


def _share(share: float, interval: Interval, digits: int = 1) -> str:
    return f"{percent(share, digits)} ({between(interval, digits)})"


def _count(share: float, interval: Interval, total: int) -> str:
    return f"{_share(share, interval, 2)}, {round(share * total):,} of {total:,}"


def _change(difference: Difference, baseline: str) -> str:
    size = f"{abs(100 * difference.macro_f1):.1f}"
    change = f"{'gained' if difference.macro_f1 > 0 else 'lost'} {size} points"
    noise = "within noise, " if difference.within_noise else ""
    return (
        f"{'made no difference' if size == '0.0' else change} against {baseline} "
        f"({noise}{p_value(difference)})"
    )

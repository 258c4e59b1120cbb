"""Accuracy with default settings, beside scikit-learn, fastText and four mail filters.

    python benchmarks/accuracy.py DATA

DATA holds `{laroseda,red,ro-offense,moroco}/{train,test}.jsonl` and
`spamassassin/{train,test}/{ham,spam}.mbox`. Needs the `benchmark` extra, bogofilter, and
for `mail` also rspamd, spamassassin and spamprobe.
"""

import random
import re
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
import peers
from arguments import data_and_parts
from filters import BOGOFILTER, EVERY_FILTER, LABELS, Bogofilter, Filter, labelled, mails_of
from peers import ROMANIAN_SETS, Examples, Predict, examples, print_table
from sklearn.metrics import f1_score, roc_auc_score

import rotext
from rotext.sources import RawMail, load, scan

Systems = dict[str, Callable[[Examples], Predict]]
Splits = Callable[[Examples, Examples], list[tuple[Examples, Examples]]]
Filters = tuple[Filter, ...]

SYSTEMS: Systems = {
    "scikit-learn, counts and naive Bayes": peers.naive_bayes,
    "fastText": peers.fasttext,
    "scikit-learn, TF-IDF and linear SVM": peers.tfidf_svm,
    "rotext `classic`, raw words": peers.rotext_with(method="classic", analyzer="raw"),
    "rotext `classic`, lemmas": peers.rotext_with(method="classic"),
    "rotext": peers.rotext_with(),
}
SMALL_SIZE, SMALL_DRAWS = 20, 5
COMMONEST, RAREST = 400, 20
RARE_SHARE = 0.05
MAIL_SPLITS = 10
OLDER_SHARES = (0.4, 0.5, 0.6, 0.7, 0.8)
MISFILED_SHARES, MISFILED_DRAWS = (0.01, 0.03, 0.1), 5
OVERRULED = 20
FEW_MAILS, FEW_DRAWS = [(10, 10), (20, 20), (50, 50), (200, 200), (20, 100), (100, 20)], 20
HAM_LOST = 2
WIDER_HAM, ONE_LIST = (0, 20, 100), b"<fork.xent.com>"
RELAYS = (
    b"Received: from gate.firma.example ([198.51.100.7]) by box.firma.example (Dovecot) with LMTP\n"
    b"Received: from mx.gazda.example ([203.0.113.9]) by gate.firma.example with ESMTPS (TLS)\n"
)
TAG = rb"(?m)^Subject:", b"Subject: [NESOLICITAT]"
RECEIVED = rb"(?m)^Received:.*\n(?:[ \t].*\n)*"
LATER = b"Received: by box.firma.example; Mon, 6 Jan 2003 08:00:00 +0200\n"
FOOTER = (
    b"\n-- \nThe gateway of Firma has checked this message for viruses, and found none in it.\n"
)


def macro_f1(system: Callable[[Examples], Predict], train: Examples, test: Examples) -> float:
    return 100 * f1_score(test.labels, system(train)(test.texts), average="macro")


def sample(given: Examples, sizes: dict[str, int], seed: int) -> Examples:
    """So many examples of each label, or all that it has."""
    rows = [row for row in zip(*given, strict=True) if row[0].strip()]
    random.Random(seed).shuffle(rows)
    chosen = [row for label in sizes for row in [r for r in rows if r[1] == label][: sizes[label]]]
    random.Random(seed).shuffle(chosen)
    return Examples(*map(list, zip(*chosen, strict=True)))


def print_f1(data: Path, title: str, splits: Splits, systems: Systems = SYSTEMS) -> None:
    sets = [splits(examples(data, n, "train"), examples(data, n, "test")) for n in ROMANIAN_SETS]
    rows = []
    for name, system in systems.items():
        scores = [fmean(macro_f1(system, *split) for split in each) for each in sets]
        rows.append([name, *(f"{score:.1f}" for score in (*scores, fmean(scores)))])
    print_table([title, *ROMANIAN_SETS, "Mean"], rows)


def text(data: Path) -> None:
    print_f1(data, "Macro-F1, %", lambda train, test: [(train, test)])


def small(data: Path) -> None:
    def splits(train: Examples, test: Examples) -> list[tuple[Examples, Examples]]:
        sizes = dict.fromkeys(sorted(set(train.labels)), SMALL_SIZE)
        return [(sample(train, sizes, seed), test) for seed in range(SMALL_DRAWS)]

    print_f1(data, f"Macro-F1, %, {SMALL_SIZE} examples a label", splits)


def imbalanced(data: Path) -> None:
    def splits(train: Examples, test: Examples) -> list[tuple[Examples, Examples]]:
        labels = [label for label, _ in Counter(train.labels).most_common()]
        steps = np.geomspace(COMMONEST, RAREST, len(labels)).round().astype(int).tolist()
        sizes = dict(zip(labels, steps, strict=True))
        # The test part gets the same proportions, at the largest size that it can fill.
        scale = min(test.labels.count(label) / size for label, size in sizes.items())
        tested = {label: round(scale * size) for label, size in sizes.items()}
        return [(sample(train, sizes, s), sample(test, tested, s)) for s in range(SMALL_DRAWS)]

    weighted = {
        "scikit-learn, SVM with balanced weights": partial(peers.tfidf_svm, class_weight="balanced")
    }
    title = f"Macro-F1, %, labels of {COMMONEST} down to {RAREST}"
    print_f1(data, title, splits, weighted | SYSTEMS)


def calibration(data: Path) -> None:
    parts = {name: (f"{name}/train.jsonl", f"{name}/test.jsonl") for name in ROMANIAN_SETS}
    parts["spamassassin"] = ("spamassassin/train", "spamassassin/test")
    rows = []
    for name, (train, test) in parts.items():
        result = rotext.evaluate(data / train, test=data / test).to_dict()
        error, sure = result["expected_calibration_error"], result["sure"]
        rows.append([name, f"{error:.3f}", f"{sure['coverage']:.1%}", f"{sure['precision']:.1%}"])
    print_table(["Set", "Calibration error", "Sure", "Right when sure"], rows)


def rare(data: Path) -> None:
    """Each label in turn keeps a share of its training examples, and weighs that in the test."""
    rows = []
    for name in ROMANIAN_SETS:
        train, test = (examples(data, name, part) for part in ("train", "test"))
        sizes, verdicts = Counter(train.labels), []
        for label, size in sizes.items():
            thinned = sample(train, {**sizes, label: round(RARE_SHARE * size)}, seed=0)
            predictions = rotext.Classifier.train(zip(*thinned, strict=True)).classify_many(
                test.texts
            )
            verdicts += [
                (p.probability, truth == label, p.sure, RARE_SHARE if truth == label else 1)
                for p, truth in zip(predictions, test.labels, strict=True)
                if p.label == label
            ]
        said, right, sure, weights = np.array(verdicts).T
        means = (np.average([said, right], axis=1, weights=w) for w in (weights, weights * sure))
        rows.append([name, *("{:.0%} / {:.0%}".format(*mean) for mean in means)])
    print_table(["Probability / right", "Verdicts for the rare label", "The sure ones"], rows)


def mail_figures(mails: list[RawMail], scores: list[float], flagged: list[bool]) -> list[float]:
    truth, score, flag = map(np.array, ([mail.label == "spam" for mail in mails], scores, flagged))
    cutoff = np.sort(score[~truth])[-HAM_LOST - 1]
    missed = np.mean(score[truth] <= cutoff)
    return [1 - roc_auc_score(truth, score), missed, flag[~truth].mean(), np.mean(~flag[truth])]


def their_figures(mails: list[RawMail], scores: list[float], peer: Filter) -> list[float]:
    return mail_figures(mails, scores, [score >= peer.spam_from for score in scores])


def our_figures(mails: list[RawMail], predictions: list[rotext.Prediction]) -> list[float]:
    scores = [prediction.scores.get("spam", 0) for prediction in predictions]
    return mail_figures(mails, scores, [p.sure and p.label == "spam" for p in predictions])


def print_mail(title: str, figures: list[list[float]], filters: Filters = (BOGOFILTER,)) -> None:
    names = [*(peer.name for peer in filters), "rotext"]
    print_table(
        [title, "1-AUC", f"Spam missed at {HAM_LOST} ham lost", "Ham lost", "Spam missed"],
        [
            [name, *map(format, row, (".3%", ".1%", ".2%", ".1%"), strict=True)]
            for name, row in zip(names, figures, strict=True)
        ],
    )


def trained_then_tested(
    train: list[RawMail], test: list[RawMail], filters: Filters = (BOGOFILTER,)
) -> list[list[float]]:
    figures = []
    for peer in filters:
        with TemporaryDirectory() as folder:
            figures.append(their_figures(test, peer.scores(Path(folder), train, test), peer))
    ours = list(rotext.Classifier.train(map(load, train)).classify_many(test))
    return [*figures, our_figures(test, ours)]


def corrected_then_tested(
    trained: rotext.Classifier,
    train: list[RawMail],
    lessons: list[RawMail],
    test: list[RawMail],
    refit: bool = False,
) -> list[list[float]]:
    model = deepcopy(trained)
    for item in lessons:
        model.learn(item, item.label)
    if refit:
        model.refit()
    with TemporaryDirectory() as folder:
        scores = BOGOFILTER.scores(Path(folder), train + lessons, test)
    ours = list(model.classify_many(test))
    return [their_figures(test, scores, BOGOFILTER), our_figures(test, ours)]


def mail(data: Path) -> None:
    train, test = mails_of(data, "train"), mails_of(data, "test")
    print_mail("Trained, then tested", trained_then_tested(train, test, EVERY_FILTER), EVERY_FILTER)


def resplit(data: Path) -> None:
    train, test = mails_of(data, "train"), mails_of(data, "test")
    mails, splits = train + test, []
    for seed in range(MAIL_SPLITS):
        random.Random(seed).shuffle(mails)
        splits.append(trained_then_tested(mails[: len(train)], mails[len(train) :]))
    print_mail(f"Mean of {MAIL_SPLITS} other splits", np.mean(splits, axis=0).tolist())


def later(data: Path) -> None:
    mails = sorted(mails_of(data, "train", "test"), key=lambda mail: load(mail).date or 0)
    cuts = (int(share * len(mails)) for share in OLDER_SHARES)
    splits = [trained_then_tested(mails[:cut], mails[cut:]) for cut in cuts]
    print_mail("Tested on later mail", np.mean(splits, axis=0).tolist())


def print_lost_and_missed(draws_by_row: dict[str, list[list[list[float]]]]) -> None:
    rows = [
        [name, *(f"{lost:.2%} / {missed:.0%}" for *_, lost, missed in np.mean(draws, axis=0))]
        for name, draws in draws_by_row.items()
    ]
    print_table(["Ham lost / spam missed", "bogofilter", "rotext"], rows)


def few(data: Path) -> None:
    train, test = mails_of(data, "train"), mails_of(data, "test")
    ham, spam = (labelled(label, train) for label in LABELS)
    rows = {}
    for hams, spams in FEW_MAILS:
        draws = [
            trained_then_tested(draw.sample(ham, hams) + draw.sample(spam, spams), test)
            for draw in map(random.Random, range(FEW_DRAWS))
        ]
        rows[f"{hams} ham, {spams} spam"] = draws
    print_lost_and_missed(rows)


def misfiled(data: Path) -> None:
    """Some of the training spam is given as ham, as if it had been left in the inbox."""
    train, test = mails_of(data, "train"), mails_of(data, "test")
    ham, spam = (labelled(label, train) for label in LABELS)
    rows = {}
    for share in MISFILED_SHARES:
        draws, count = [], round(share * len(spam))
        for seed in range(MISFILED_DRAWS):
            drawn = random.Random(seed).sample(spam, len(spam))
            left = [mail._replace(label="ham") for mail in drawn[:count]]
            draws.append(trained_then_tested(ham + left + drawn[count:], test))
        rows[f"{share:.0%} of the spam"] = draws
    print_lost_and_missed(rows)


def overruled(data: Path) -> None:
    """Mails are learned under the other label, one by one, and too few for a refit."""
    train, test = mails_of(data, "train"), mails_of(data, "test")
    trained, rows = rotext.Classifier.train(map(load, train)), {}
    for label, other in (LABELS, LABELS[::-1]):
        draws = []
        for draw in map(random.Random, range(MISFILED_DRAWS)):
            chosen = draw.sample(labelled(label, test), OVERRULED)
            wrong = [mail._replace(label=other) for mail in chosen]
            rest = [mail for mail in test if mail not in chosen]
            draws.append(corrected_then_tested(trained, train, wrong, rest))
        rows[f"{OVERRULED} {label} as {other}"] = draws
    print_lost_and_missed(rows)


def uneven(data: Path) -> None:
    """The examples of one label have something that says nothing about the test mail."""
    train, test = mails_of(data, "train"), mails_of(data, "test")
    ham, spam = (labelled(label, train) for label in LABELS)
    trained = rotext.Classifier.train(map(load, train))

    def relayed(mails: list[RawMail]) -> list[RawMail]:
        return [mail._replace(raw=RELAYS + mail.raw) for mail in mails]

    def edited(mails: list[RawMail], old: bytes, new: bytes) -> list[RawMail]:
        return [mail._replace(raw=re.sub(old, new, mail.raw)) for mail in mails]

    def reported(
        mails: list[RawMail], label: str, count: int, refit: bool = False
    ) -> list[list[list[float]]]:
        draws = []
        for draw in map(random.Random, range(MISFILED_DRAWS)):
            chosen = draw.sample(labelled(label, mails), count)
            lessons = [mail._replace(label="spam") for mail in chosen]
            rest = [mail for mail in mails if mail not in chosen]
            draws.append(corrected_then_tested(trained, train, lessons, rest, refit))
        return draws

    signed = [mail._replace(raw=LATER + mail.raw + FOOTER) for mail in test]
    rows = {
        "Spam from another account": [trained_then_tested(ham + relayed(spam), relayed(test))],
        "Spam with an earlier filter's tag": [trained_then_tested(ham + edited(spam, *TAG), test)],
        "Ham exported with no relays": [
            trained_then_tested(edited(ham, RECEIVED, b"") + spam, test)
        ],
        "New relays, then 60 spam": reported(relayed(test), "spam", 60),
        "A new footer, then 60 spam": reported(signed, "spam", 60),
        "A new footer, then 3 ham as spam": reported(signed, "ham", 3),
        "A new footer, then 20 ham as spam": reported(signed, "ham", 20),
        "The same, and a refit": reported(signed, "ham", 20, refit=True),
    }
    print_lost_and_missed(rows)


def narrow(data: Path) -> None:
    """The good mail that is learned lacks a kind, of which the spam and the test mail are."""
    train, test = mails_of(data, "train"), mails_of(data, "test")
    ham, spam = (labelled(label, train) for label in LABELS)
    romanian = labelled("ham", list(scan("mail")))
    listed = [mail for mail in ham if ONE_LIST in mail.raw]
    rows = {}
    for name, good in (("Romanian ham", romanian), ("Ham from one list", listed)):
        for count in WIDER_HAM:
            rows[f"{name}, and {count} more"] = [
                trained_then_tested(good + draw.sample(ham, count) + draw.sample(spam, 500), test)
                for draw in map(random.Random, range(MISFILED_DRAWS))
            ]
    print_lost_and_missed(rows)


def online(data: Path) -> None:
    """Each mail is classified, then learned. rotext refits when due, as `serve` would."""
    mails = mails_of(data, "train", "test")
    random.Random(0).shuffle(mails)
    model = rotext.Classifier()
    theirs, ours = [], []
    with TemporaryDirectory() as folder:
        peer = Bogofilter(Path(folder))
        for item in mails:
            theirs += peer.scores([item]) or [0.5]
            peer.learn([item])
            document = load(item)
            ours.append(model.classify(document) if model.labels else rotext.Prediction("", None))
            model.learn(document, item.label)
            if model.refit_due:
                model.refit()
    figures = [their_figures(mails, theirs, BOGOFILTER), our_figures(mails, ours)]
    print_mail("Learning one by one", figures)


def starter(data: Path) -> None:
    model = rotext.Classifier.starter()
    shares = []
    for name in ROMANIAN_SETS:
        texts = [text for part in ("train", "test") for text in examples(data, name, part).texts]
        sure = [verdict.sure and verdict.label for verdict in model.classify_many(texts)]
        shares.append({label: sure.count(label) / len(texts) for label in LABELS})
    rows = [[f"A sure {label}", *(f"{of[label]:.2%}" for of in shares)] for label in LABELS]
    print_table(["Called", *ROMANIAN_SETS], rows)


def main() -> None:
    of_mail = mail, resplit, later, few, misfiled, overruled, uneven, narrow, online, starter
    data, parts = data_and_parts(__doc__, text, small, imbalanced, calibration, rare, *of_mail)
    for part in parts:
        part(data)


if __name__ == "__main__":
    main()

"""The text classifiers that rotext is measured against, and the data that they all get."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

ROMANIAN_SETS = ("laroseda", "red", "ro-offense", "moroco")
WORD = re.compile(r"\w+")

Predict = Callable[[Sequence[str]], list[str]]


class Examples(NamedTuple):
    texts: list[str]
    labels: list[str]


def examples(data: Path, name: str, part: str) -> Examples:
    with (data / name / f"{part}.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return Examples([row["text"] for row in rows], [row["label"] for row in rows])


def naive_bayes(train: Examples) -> Predict:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    return make_pipeline(CountVectorizer(), MultinomialNB()).fit(*train).predict


def tfidf_svm(train: Examples, class_weight: str | None = None) -> Predict:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    features = make_union(
        TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2)),
        TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(2, 5)),
    )
    return make_pipeline(features, LinearSVC(C=0.5, class_weight=class_weight)).fit(*train).predict


def fasttext(train: Examples, threads: int = 1) -> Predict:
    """Only on one thread does it give the same model each time."""
    from fasttext import train_supervised

    def words(text: str) -> str:
        return " ".join(WORD.findall(text.lower()))

    with TemporaryDirectory() as folder:
        file = Path(folder, "train.txt")
        lines = (f"__label__{label} {words(text)}\n" for text, label in zip(*train, strict=True))
        file.write_text("".join(lines), encoding="utf-8")
        model = train_supervised(
            str(file), epoch=25, lr=0.5, wordNgrams=2, dim=50, thread=threads, verbose=0
        )
    return lambda texts: [
        best.removeprefix("__label__") for [best] in model.predict(list(map(words, texts)))[0]
    ]


def rotext_with(**options: str) -> Callable[[Examples], Predict]:
    def train(given: Examples) -> Predict:
        import rotext

        model = rotext.Classifier.train(zip(*given, strict=True), **options)
        return lambda texts: [prediction.label for prediction in model.classify_many(texts)]

    return train


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print(flush=True)

import pickle

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from rotext import Classifier, RotextClassifier, UsageError

FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


@pytest.fixture(scope="module")
def data(mails):
    return [mail.content for mail in mails[::3]], [mail.label for mail in mails[::3]]


def test_gives_the_classifiers_probabilities_also_after_pickling(data):
    estimator = pickle.loads(pickle.dumps(RotextClassifier().fit(*data)))
    verdicts = list(Classifier.train(zip(*data, strict=True)).classify_many(data[0]))
    assert estimator.predict(np.array(data[0])).tolist() == [v.label for v in verdicts]
    assert estimator.predict_proba(data[0])[:, 1].tolist() == [
        v.probabilities["spam"] for v in verdicts
    ]


def test_takes_a_table_of_one_column_and_numpys_scalars(data):
    column = np.array(data[0], object)[:, None]
    estimator = RotextClassifier(pieces=np.False_).fit(column, data[1])
    assert (estimator.predict_proba(column) == estimator.predict_proba(data[0])).all()
    assert pickle.loads(pickle.dumps(estimator)).classifier_.settings.pieces is False


def test_a_label_that_was_taught_behind_its_back_is_not_dropped():
    estimator = RotextClassifier().fit(["bun", "slab"], ["pos", "neg"])
    estimator.classifier_.learn("curier", "livrare")
    with pytest.raises(UsageError, match="'livrare' is not among classes_"):
        estimator.predict(["curier"])


def test_cross_validation(data):
    assert cross_val_score(RotextClassifier(), *data, cv=FOLDS, scoring="roc_auc").min() > 0.85


def test_grid_search_over_a_pipeline(data):
    pipeline = make_pipeline(FunctionTransformer(np.char.upper), RotextClassifier())
    grid = {"rotextclassifier__method": ["classic", "weighted"]}
    search = GridSearchCV(pipeline, grid, cv=FOLDS, error_score="raise").fit(*data)
    assert len(set(search.cv_results_["mean_test_score"])) == 2
    assert search.best_score_ > 0.8


def test_after_one_class_that_is_the_prediction():
    estimator = RotextClassifier().partial_fit(["premiu"], ["spam"], classes=["ham", "spam"])
    assert estimator.predict_proba(["raport", "premiu"]).tolist() == [[0, 1], [0, 1]]


def test_partial_fit_reaches_what_fit_does(data):
    texts, labels = data
    estimator = RotextClassifier().partial_fit(texts[:50], labels[:50], classes=["ham", "spam"])
    estimator = pickle.loads(pickle.dumps(estimator)).partial_fit(texts[50:], labels[50:])
    assert (
        estimator.predict_proba(texts) == RotextClassifier().fit(*data).predict_proba(texts)
    ).all()


def test_labels_keep_their_type_and_order():
    estimator = RotextClassifier().fit(["zece", "doi"], [10, 2])
    assert estimator.classes_.tolist() == [2, 10]
    assert estimator.predict(["zece", "doi"]).tolist() == [10, 2]


def test_misuse():
    with pytest.raises(NotFittedError):
        RotextClassifier().predict(["a"])
    for texts, labels, message in [
        (np.array([["a", "c"], ["b", "d"]]), [0, 1], "one column"),
        (["a"], [0, 1], "1 texts"),
        ("ab", [0, 1], "many documents"),
        (["a", "b"], ["x", "X"], "one label to rotext"),
        (["a", "b", "c"], ["x", "y", float("nan")], "label is missing"),
        (["a", "b", "c"], ["x", "y", None], "label is missing"),
    ]:
        with pytest.raises(UsageError, match=message):
            RotextClassifier().fit(texts, labels)


def test_a_later_class_is_not_merged_into_another_in_silence():
    estimator = RotextClassifier().partial_fit(["premiu", "raport"], ["junk", "ham"])
    with pytest.raises(UsageError, match="'spam' means 'junk'"):
        estimator.partial_fit(["loterie"], ["spam"])
    assert estimator.classes_.tolist() == ["ham", "junk"]


@pytest.mark.parametrize(("first", "later"), [([True, False], 1), ([1, 0], 1.0), ([1.0, 0.0], 1)])
def test_equal_labels_of_two_types_are_one_class(first, later):
    estimator = RotextClassifier().fit(["bun", "prost"], first).partial_fit(["excelent"], [later])
    assert estimator.predict(["excelent", "prost"]).tolist() == [1, 0]
    assert len(estimator.classifier_.labels) == 2

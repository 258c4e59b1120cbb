"""Examples and measures for the tests of models."""

TINY = [("Cumpărați, cumpărați pastilele", "spam"), ("Raportul echipei", "ham")]


def scores(classifier, documents):
    return [prediction.scores for prediction in classifier.classify_many(documents)]

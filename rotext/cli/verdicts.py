"""Predictions and explanations, as they are printed."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

import orjson

from rotext.cli.console import safe
from rotext.cli.output import Format, Record, Row, excerpt, print_rows
from rotext.document import Document

if TYPE_CHECKING:
    from rotext.model.prediction import Explanation, Prediction
    from rotext.sources.mail.message import Item


_COLUMNS = ("label", "probability", "sure", "id")
_VERDICT = ("label", "probability", "sure", "error")
_ADDED = tuple(f"rotext_{name}" for name in _VERDICT)
_SPOOLED_BYTES = 20_000_000


def record(prediction: Prediction) -> Record:
    fields = {
        "id": prediction.id,
        "label": prediction.label,
        "sure": prediction.sure,
        "probabilities": prediction.probabilities,
        "scores": prediction.scores,
    }
    return fields | {"error": prediction.error} if prediction.error else fields


def print_table(predictions: Iterable[Prediction]) -> None:
    print_rows(_COLUMNS, map(_row, predictions))


def print_with_titles(items: Iterable[Item], predictions: Iterable[Prediction]) -> None:
    """For a terminal, where an id alone says little. Each title gets what is left of its line."""
    from rotext.cli.fitting import print_cut
    from rotext.sources.mail.message import title_of

    rows = zip(map(_row, predictions), map(title_of, items), strict=True)
    print_cut([*_COLUMNS, "text"], ((*row, title) for row, title in rows))


def _row(p: Prediction) -> Row:
    if p.error:
        return "error", "", "", p.id
    return p.label, f"{p.probability:.3f}", "yes" if p.sure else "no", p.id


def print_csv(items: Iterable[Item], predictions: Iterable[Prediction]) -> None:
    """A table's rows come back whole, with the verdict after them.

    The last row may bring a new column, so the rows wait in a spool until the header is known.
    """
    from tempfile import SpooledTemporaryFile

    places: dict[tuple[str, int], int] = {}

    @lru_cache
    def layout(names: tuple[str, ...]) -> list[int]:
        """For each output column so far, its place among these; -1 picks the None added below."""
        seen: Counter[str] = Counter()
        sources = {}
        for column, name in enumerate(names):
            if name not in _ADDED:  # An earlier verdict, which this one replaces.
                seen[name] += 1
                sources[places.setdefault((name, seen[name]), len(places))] = column
        return [sources.get(place, -1) for place in range(len(places))]

    has_table = False
    with SpooledTemporaryFile(_SPOOLED_BYTES) as spool:
        for item, prediction in zip(items, predictions, strict=True):
            row = item.row if isinstance(item, Document) else ()
            has_table |= bool(row)
            names, cells = zip(*row or [("id", prediction.id)], strict=True)
            probability = None if prediction.error else round(prediction.probability, 6)
            verdict = prediction.label, probability, prediction.sure, prediction.error
            placed = list(map((*cells, None).__getitem__, layout(names)))
            spool.write(orjson.dumps([placed, verdict]) + b"\n")

        spool.seek(0)
        header = [*(name for name, _ in places), *(_ADDED if has_table else _VERDICT)]
        rows = (
            [*cells, *[None] * (len(places) - len(cells)), *verdict]
            for cells, verdict in map(orjson.loads, spool)
        )
        print_rows(header, rows, Format.csv)


def print_explanation(explanation: Explanation, top: int) -> None:
    prediction, rest = explanation.prediction, explanation.shares[top:]
    doubt = "sure" if prediction.sure else "not sure"
    print(
        safe(f"{prediction.label}, probability {prediction.probability:.3f}, {doubt}"), end="\n\n"
    )
    rows = [
        (s.share, excerpt(s.form), "(header)" if s.kind == "header" else excerpt(s.lemma))
        for s in explanation.shares[:top]
    ]
    if rest:
        rows.append((sum(share.share for share in rest), f"({len(rest):,} more)", ""))
    rows.append((explanation.constant, "(constant)", ""))
    rows.append((explanation.score, f"= score of {explanation.label}", ""))
    print_rows(["share", "as written", "lemma"], [(f"{row[0]:+.4f}", *row[1:]) for row in rows])

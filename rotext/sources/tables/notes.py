"""Notes on a table that can be read, but perhaps not as its owner meant."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from rotext.document import Document
from rotext.sources.options import Options
from rotext.sources.tables.columns import Columns, find_columns, title_columns
from rotext.sources.tables.header import ROWS_SEARCHED

log = logging.getLogger(__name__)

_WORD = re.compile(r"(?<!\S)[^\W\d]")
_SEVERAL = 3
_OUR_VERDICTS = "rotext_label"
# How R, databases and pandas write a missing value. A label could be so named too.
_MAYBE_MISSING = ("NA", "NULL", "\\N", "nan", "NaN", "<NA>")


def with_notes_on_columns(
    documents: Iterator[Document], name: str, options: Options
) -> Iterator[Document]:
    first = list(islice(documents, ROWS_SEARCHED))
    if first and not (first[0].error or options.columns_needed):
        columns = find_columns(tuple(column for column, _ in first[0].row), options)
        for note in _doubts(columns, first, options):
            log.warning("%s: %s", name, note)
    return chain(first, documents)


def _doubts(columns: Columns, first: list[Document], options: Options) -> Iterator[str]:
    names, text = columns.names, columns.names[columns.text]
    if options.labelled and _OUR_VERDICTS in names:
        if columns.label == names.index(_OUR_VERDICTS):
            yield "the labels are rotext's own verdicts, except where you have corrected them"
        else:
            cure = f"if you corrected it, give --label-column {_OUR_VERDICTS}"
            yield f"the column {_OUR_VERDICTS!r} is not read; {cure}"
    if options.text_column:
        return
    # It is not joined unasked: "Subiect" may as well hold a topic, and so give the label away.
    if titles := title_columns(columns):
        cure = f"--text-column {titles[0]!r} --text-column {text!r} joins it to the text"
        yield f"the column {titles[0]!r} is not read; {cure}"
    if 2 * sum(not (each.text or each.error) for each in first) > len(first):
        yield f"the text column {text!r} is mostly empty at the top; --text-column names another"
    elif (rival := _wordiest(first, columns)) != text:
        yield f"the text is read from {text!r}; for the longer one, give --text-column {rival!r}"


def _wordiest(documents: list[Document], columns: Columns) -> str:
    """The text column, unless another that is no label has several times its words."""
    words = Counter[str]()
    for name, cell in chain.from_iterable(each.row for each in documents):
        words[name] += len(_WORD.findall(cell))
    if columns.label is not None:
        del words[columns.names[columns.label]]
    text = columns.names[columns.text]
    rival = max(words, key=words.__getitem__)
    return rival if words[rival] > _SEVERAL * max(words[text], len(documents)) else text


def with_notes_on_labels(documents: Iterator[Document], name: str) -> Iterator[Document]:
    total = unlabelled = 0
    doubtful = set(_MAYBE_MISSING)
    for document in documents:
        total += 1
        unlabelled += not document.label
        if document.label in doubtful:
            doubtful.remove(document.label)
            cure = "if it marks a missing one, empty such cells"
            log.warning("%s: %s counts as a label; %s", document.id, document.label, cure)
        yield document
    if total / 2 <= unlabelled < total:
        log.warning(
            "%s: many rows have no label, as when merged cells are saved as CSV or ods; "
            "save the original as xlsx, or repeat the label on each row",
            name,
        )

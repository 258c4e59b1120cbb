"""Find a table's text and label columns, and make Documents of its rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import compress, count

from rotext.document import Document
from rotext.errors import SHOWN, InputError, quote_names
from rotext.romanian import fold
from rotext.sources.options import Options

# In each list the first name is rotext's own, and wins over the others.
_TEXT_NAMES = (
    *("text", "texts", "message", "messages", "body", "content", "contents", "review", "comment"),
    *("tweet", "sentence", "document", "sms", "description", "reviewtext", "messagetext"),
    *("emailtext", "messagebody", "texte", "textul", "mesaj", "mesaje", "mesajul", "continut"),
    *("continutul", "corp", "recenzie", "comentariu", "propozitie", "descriere", "textmesaj"),
    *("textulmesajului", "corpulmesajului"),
)
_LABEL_NAMES = (
    *("label", "labels", "class", "category", "target", "tag", "sentiment", "emotion", "topic"),
    *("folder", "eticheta", "etichete", "clasa", "categorie", "categoria", "emotie", "dosar"),
)
_VAGUE_LABEL_NAMES = ("type", "tip")
_TITLE_NAMES = ("subject", "title", "subiect", "subiectul", "titlu", "titlul")
# What Excel, in English or Romanian, saves to CSV for a formula that failed.
_FAILED_FORMULAS = frozenset(
    ["#N/A", "#NAME?", "#NUME?", "#VALUE!", "#VALOARE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!"]
)
# What CSV output, ours too, puts before a text that a spreadsheet would run.
_FORMULA_GUARD = re.compile(r"""'(?<![^;\t]')(?=[\s"]{0,20}[-+=@＋－＝＠]|[\t\n])""")
# As pandas leaves a carriage return, and as databases dump a line break. FIRMA\nicu is none.
_ESCAPED_BREAK = re.compile(r"_x000[AD]_\n?|\\r\\n|(?<![\w:\\])\\n|\\n(?![a-zăâîșț])")
_PROSE = re.compile(r"[^\W\d] [^\W\d]")
# Delimiters count, so that a row split on the wrong one, such as "Mesaje;;", names no column.
_IGNORED = re.compile(r"[^\w,;\t|]+|_")


class Names(IntEnum):
    """Which columns a row names, and so how surely it is a header."""

    NOTHING = 0
    TEXT = 1
    TEXT_AND_LABEL = 2


@dataclass(frozen=True, slots=True)
class Columns:
    names: tuple[str, ...]
    text: int
    joined: tuple[int, ...]
    """If the text is in several columns, all of them."""
    label: int | None
    named: int
    """How many columns there are up to the last that has a name."""

    def document(self, cells: Sequence[str], id: str, label: str | None) -> Document:
        """A row's Document. `label` stands in where the table has no label column."""
        if len(cells) != (width := len(self.names)):
            if surplus := [cell for cell in cells[width:] if cell.strip()]:
                problem = f"the row has {len(cells)} cells and should have {width}"
                kept = [*cells[: width - 1], " ".join([cells[width - 1], *surplus])]
                row = tuple(zip(self.names, kept, strict=True))
                return Document("", None, id, row=row, error=f"{problem}; put its text in quotes")
            is_stray_line = self.text > 0 and len(cells) == 1 and _PROSE.search(cells[0])
            cells = [*cells[:width], *[""] * (self.named - len(cells))]
            if is_stray_line:
                error = "the row ends before its text; put quotes around a text with line breaks"
                row = tuple(zip(self.names, cells, strict=False))
                return Document("", None, id, row=row, error=error)
        if self.label is not None:
            label = _value(cells[self.label]) or None
        if self.named < width:  # A spreadsheet may end each row in thousands of empty cells.
            cells = cells[: max(self.named, _filled(cells))]
        row = tuple(zip(self.names, cells))  # noqa: B905 (a keyword doubles the cost of zip)
        if self.joined:
            text = "\n".join(_value(cells[index]) for index in self.joined).strip()
        else:
            text = _value(cells[self.text])
        if "\\n" in text or "_x000" in text:
            text = _ESCAPED_BREAK.sub("\n", text).strip()
        return Document(text, label, id, row=row)


def header_strength(cells: Sequence[str], options: Options) -> Names:
    if not _text_columns(cells, options.text_column):
        return Names.NOTHING
    return Names.TEXT_AND_LABEL if _label_columns(cells, options) else Names.TEXT


@lru_cache(maxsize=64)
def find_columns(names: tuple[str, ...], options: Options) -> Columns:
    """Raises InputError if the text column, or a label column that is needed, is in doubt."""
    texts = [_text_column(names, given) for given in (*options.more_text, options.text_column)]
    labels = [index for index in _label_columns(names, options) if index not in texts]
    if options.label_column and not labels and _label_columns(names, options):
        cure = "name another with --label-column or --text-column"
        raise InputError(f"the column {options.label_column!r} would be text and label; {cure}")
    if len(labels) != 1 and (options.label_column or (options.labelled and labels)):
        raise _in_doubt("label", options.label_column, names, labels)
    label = labels[0] if len(labels) == 1 else None
    joined = tuple(dict.fromkeys(texts)) if options.more_text else ()
    return Columns(names, texts[-1], joined, label, _filled(names))


def title_columns(columns: Columns) -> list[str]:
    found = _matching(columns.names, None, _TITLE_NAMES)
    return [columns.names[index] for index in found if index != columns.label]


def _text_column(names: Sequence[str], given: str | None) -> int:
    if len(found := _text_columns(names, given)) != 1:
        raise _in_doubt("text", given, names, found)
    return found[0]


def _value(cell: str) -> str:
    value = (_FORMULA_GUARD.sub("", cell) if "'" in cell else cell).strip()
    return "" if value in _FAILED_FORMULAS else value


def _filled(cells: Sequence[str]) -> int:
    """How many cells there are up to the last that is not empty."""
    return max(compress(count(1), cells), default=0)


def _text_columns(names: Sequence[str], given: str | None) -> list[int]:
    return _matching(names, given, _TEXT_NAMES[:1], _TEXT_NAMES)


def _label_columns(names: Sequence[str], options: Options) -> list[int]:
    return _matching(
        names, options.label_column, _LABEL_NAMES[:1], _LABEL_NAMES, _VAGUE_LABEL_NAMES
    )


def _matching(names: Sequence[str], given: str | None, *usual: Sequence[str]) -> list[int]:
    """Where the given column is or, if none is given, those of the first group that has any."""
    if given and given in names:
        return [index for index, name in enumerate(names) if name == given]
    keys = [(index, _key(name)) for index, name in compress(enumerate(names), names)]
    for group in [[_key(given)]] if given else usual:
        if found := [index for index, key in keys if key and key in group]:
            return found
    # A form's long question may be given as a message showed it.
    start = _key(given) if given and len(given) >= SHOWN - 1 else ""
    return [index for index, key in keys if start and key.startswith(start)]


def _key(name: str) -> str:
    return _IGNORED.sub("", fold(name[:100].strip()))


def _in_doubt(role: str, given: str | None, names: Sequence[str], found: list[int]) -> InputError:
    if found:
        rivals = quote_names([names[index] for index in found])
        cure = f"name one with --{role}-column, or rename the others"
        return InputError(f"more than one column could hold the {role} ({rivals}); {cure}")
    if len(names) == 1 and _text_columns(re.split("[,;]", names[0]), None):
        cure = "part them with Excel's Text to Columns, or give the original file"
        return InputError(f"the columns {quote_names(names)} have been joined into one; {cure}")
    missing = f"no column {given!r}" if given else f"no {role} column"
    cure = f"name it with --{role}-column, or number each column that you give"
    return InputError(f"{missing} among {quote_names(names)}; {cure}")

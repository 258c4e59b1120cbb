"""fastText's training files: on each line, `__label__NAME` and a text."""

import re
from collections.abc import Iterator

from rotext.document import Document
from rotext.sources.options import Options
from rotext.sources.tables.columns import find_columns

_LABEL = re.compile(r"(?<!\S)__label__(\S++)")


def scan_fasttext(
    lines: Iterator[str], name: str, label: str | None, options: Options
) -> Iterator[Document]:
    columns = find_columns(("label", "text"), Options())
    for number, line in enumerate(lines, start=1):
        if line.strip():
            labels, text = dict.fromkeys(_LABEL.findall(line)), _LABEL.sub("", line).strip()
            document = columns.document([" ".join(labels), text], f"{name}:{number}", label)
            if options.labelled and len(labels) > 1:
                document.text, document.error = "", "it has several labels; keep one"
            yield document

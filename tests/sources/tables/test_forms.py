import gzip
import json

import pytest

from rotext.sources import read
from support.tables import CASES, CLEAN, EXPECTED, RECORDS, ROWS, pairs, workbook

COLUMNS = {name: [record[name] for record in RECORDS] for name in ROWS[0]}
GARBLED = [[cell.encode().decode("cp1252") for cell in row] for row in ROWS]
JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.stem)
def test_every_form_gives_the_clean_rows(path, table):
    assert pairs(read(path, labelled=True)) == EXPECTED
    assert pairs(table(path.read_bytes(), "no-suffix")) == EXPECTED


FORMS = {
    "utf-16.csv": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "unmarked-utf-16.csv": CLEAN.encode("utf-16-le"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "padded.csv": CLEAN.replace("facturi", "facturi\0\0") + "\x1a",
    "title.csv": "Mesaje\nExportat,ieri\n" + CLEAN,
    "from-a-chat.csv": f"```csv\n{CLEAN}```\n",
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "really-csv.xls": CLEAN,
    "book.xlsx": workbook(Note=[["Citește"]], Date=[["Mesaje"], [], *ROWS], Gol=[]),
    "lines.jsonl": "\ufeff\n" + JSON_LINES,
    "marked-twice.jsonl": "\ufeff\ufeff" + JSON_LINES,
    "joined.jsonl": "".join(f"\ufeff{line}" for line in JSON_LINES.splitlines(keepends=True)),
    "lines.json": JSON_LINES,
    "array.json": json.dumps(RECORDS, indent=1),
    "array.jsonl": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"description": "a", "rows": RECORDS}),
    "annotated.jsonl": "\n".join(json.dumps({**r, "label": [r["label"]]}) for r in RECORDS),
    "from-jq.jsonl": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "joined.json": json.dumps(RECORDS[:2]) + "\n" + json.dumps(RECORDS[2:]),
    "commas.jsonl": JSON_LINES.replace("}\n", "},\n"),
    "glued.jsonl": JSON_LINES.replace("}\n", "}", 1),
    "lists.json": json.dumps(COLUMNS),
    "columns.json": json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
    "index.json": json.dumps(dict(enumerate(RECORDS)), indent=1),
    "split.json": json.dumps({"columns": ROWS[0], "index": [], "data": ROWS[1:]}),
    "garbled.json": json.dumps([{"text": text, "label": label} for text, label in GARBLED[1:]]),
    "garbled.xlsx": workbook(Date=GARBLED),
    "lost-letters.xlsx": workbook(
        Date=[[cell.encode("cp1250", "replace").decode("cp1250") for cell in row] for row in ROWS]
    ),
    "from-a-form.csv": CLEAN.encode("cp1252", "xmlcharrefreplace"),
}


@pytest.mark.parametrize("name", FORMS)
def test_other_ways_to_save_it(name, table):
    assert pairs(table(FORMS[name], name, labelled=True)) == EXPECTED
    assert pairs(table(FORMS[name], "no-suffix", labelled=True)) == EXPECTED


@pytest.mark.parametrize("name", ["lines.jsonl", "array.json"])
def test_json_from_a_chat(table, name):
    assert pairs(table(f"```json\n{FORMS[name]}\n```\n", name)) == EXPECTED

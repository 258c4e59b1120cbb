import json

import pytest

from rotext.errors import InputError
from support.tables import pairs


def test_json_values_and_bad_lines(table):
    lines = [
        '{"text": "da \\ud83d", "label": 0}',
        '{"label": 1.0, "text": null}',
        '{"text": "nu", "label": NaN}',
        '{"text": "cut',
        '{"label": "a"}',
        '{"text": ["a"]}',
        "5",
    ]
    documents = table("\n".join(lines), "t.jsonl")
    assert pairs(documents[:3]) == [("da ?", "0"), ("", "1"), ("nu", None)]
    assert [bool(document.error) for document in documents] == [False] * 3 + [True] * 4
    with pytest.raises(InputError, match=r"not valid JSON .*line 3"):
        table('[\n{"text": "a"},\n?]', "t.json")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", "__label__a da\nnu\n\n__label__a __label__b ba\n"),
        (
            "t.jsonl",
            '{"text": "da", "label": ["a"]}\n{"text": "nu", "label": []}\n\n'
            '{"text": "ba", "label": ["a", "b"]}',
        ),
    ],
)
def test_only_a_text_with_one_label_is_an_example(table, caplog, name, content):
    assert [document.text for document in table(content, name)] == ["da", "nu", "ba"]
    assert pairs(table(content, name, labelled=True)) == [("da", "a")]
    assert f"{name}:4: skipped" in caplog.text


def test_an_array_of_strings_is_texts(table):
    assert pairs(table('["da", "nu"]', "t.json")) == [("da", None), ("nu", None)]


def test_first_record_may_lack_its_text(table):
    documents = table('{"label": "a"}\n{"text": "da", "label": "a"}', "t.jsonl", labelled=True)
    assert pairs(documents) == [("da", "a")]
    with pytest.raises(InputError, match="no text column among 'a'"):
        table('{"a": 1}', "t.jsonl")


def test_record_may_lack_the_named_label(table):
    lines = '{"text": "nu"}\n{"text": "da", "nota": 5}'
    assert pairs(table(lines, "t.jsonl", labelled=True, label_column="nota")) == [("da", "5")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.json", json.dumps([["da", "a"]] * 99)),
        ("t.jsonl", '["da", "a"]\n' * 99),
        ("t.jsonl", "da,a\n" * 99),
    ],
)
def test_json_of_the_wrong_shape_is_one_error(table, name, content):
    with pytest.raises(InputError, match="none of the first 50 records"):
        table(content, name)


@pytest.mark.parametrize(
    "record", [{"text": {"ro": "da"}, "label": {"id": 1}}, {"text": ["da", "nu"], "label": ["a"]}]
)
def test_a_nested_record_is_no_data_frame(table, record):
    (document,) = table(json.dumps(record), "t.json")
    assert "'text' is nested" in document.error


def test_a_record_may_hold_another_that_has_a_text(table):
    line = json.dumps({"reply_to": {"text": "nu"}, "text": "da"}) + "\n"
    assert pairs(table(line * 2, "t.json")) == [("da", None)] * 2


def test_a_records_spans_are_not_taken_for_records(table):
    spans = '"spans": [{"start": 0, "text": "Ion", "label": "PER"}]'
    record = f'{{"mesaj": "Ion a platit", "label": ["ham"], {spans}}}'
    assert pairs(table(record, "t.json")) == [("ion a platit", "ham")]
    wrapper = '{"text": "Recenzii", "data": [{"text": "bun", "label": "pos"}]}'
    assert pairs(table(wrapper, "t.json")) == [("bun", "pos")]


def test_a_label_that_fasttext_repeats_is_one(table):
    assert pairs(table("__label__spam __label__spam premiu\n", "t.txt")) == [("premiu", "spam")]

import csv
import io
import json
import re

import pytest

QUICK = ("--method", "classic", "--analyzer", "lemma")


@pytest.fixture
def table(tmp_path):
    """Its columns need naming, and its labels would be obeyed by a terminal or a spreadsheet."""
    labels = {"=bani": "factura plata", "\x1b[31msport": "meci gol"}
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("continut liber", "raft")]
            + [(f"{words} {n}", label) for label, words in labels.items() for n in range(10)]
        )
    return "t.csv", "--text-column", "continut liber", "--label-column", "raft"


def csv_rows(done):
    return list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff"))))


def test_json_has_the_fixed_names_and_ignores_the_environments_model(cli):
    result = cli.json("evaluate", "mail", env={"ROTEXT_MODEL": "missing.rotext"})
    assert 0.8 < result["accuracy"] <= 1
    assert 0.8 < result["macro_f1"] <= 1
    assert {"precision", "recall", "f1", "support"} < set(result["labels"]["spam"])
    assert result["split"] == {"kind": "holdout", "holdout": 0.2, "folds": None, "seed": 0}


def test_the_table_tells_all(cli, model_file, mails):
    done = cli("evaluate", "mail", "--model", model_file, "--min-precision", 0.9)
    for words in ("macro average", "true \\ predicted", "AUC", "calibration", "ham lost"):
        assert words in done.stdout
    assert "coverage of sure verdicts at a precision of 0.9" in done.stdout
    default = cli.json("evaluate", "mail", "--model", model_file)["sure"]["coverage"]
    assert re.search(f"coverage without --min-precision +{default:.1%}", done.stdout)
    assert f"{len(mails)} of {len(mails)} test examples are in the model's ledger" in done.stderr


@pytest.mark.parametrize(
    ("typed", "share"), [("0.95", 0.95), ("0,95", 0.95), ("99.9%", 0.999), ("99,5 %", 0.995)]
)
def test_a_share_may_be_typed_as_people_write_it(cli, model_file, typed, share):
    result = cli.json("evaluate", "mail", "--model", model_file, "--min-precision", typed)
    assert result["sure"]["min_precision"] == share


def test_what_is_no_share_is_named(cli):
    done = cli("evaluate", "mail", "--holdout", "1/5", status=2)
    assert "'1/5' is not a share such as 0.95 or 95%" in done.stderr


def test_labels_stay_text(cli, table):
    assert "\x1b" not in cli("evaluate", *table, "--spam-label", "\x1b[31msport").stdout
    rows = csv_rows(cli("evaluate", *table, "--folds", 2, "--format", "csv"))
    assert [(row["label"], row["f1"], row["support"]) for row in rows[1:3]] == [
        ("'=bani", "1.0", "10"),
        ("(macro average)", "1.0", "20"),
    ]


def test_a_test_set_may_be_several_inputs(cli, table, tmp_path):
    (tmp_path / "a.csv").write_text("continut liber\nFactura plata 1\n")
    (tmp_path / "b.csv").write_text("continut liber\nfactura\n")
    done = cli(
        "evaluate", *table, "--test", "\x1b[31mSport=a.csv", "--test", "b=b.csv", "-f", "jsonl"
    )
    [result] = map(json.loads, done.stdout.splitlines())
    assert (result["examples"], result["overlap"], result["unknown_labels"]) == (2, 1, ["b"])


def test_many_labels_list_the_commonest_mistakes(cli):
    lines = (
        json.dumps({"text": f"tema{label % 19} {label}-{n}", "label": f"l{label}"})
        for label in range(20)
        for n in range(5)
    )
    (cli.folder / "many.jsonl").write_text("\n".join(lines))
    assert "most often taken for" in cli("evaluate", "many.jsonl", *QUICK).stdout


def test_compare_prints_rows_and_sentences_and_writes_a_report(cli, table):
    done = cli("compare", *table, "--analyzer", "stem", "--report", "r.html")
    assert "lemma+pieces" in done.stdout
    assert done.stdout.count("method, lemmatising made no difference against raw") == 2
    assert done.stderr == "rotext: saved r.html\n"
    assert "Methods and analyzers" in (cli.folder / "r.html").read_text(encoding="utf-8")


def test_compare_has_the_same_rows_in_every_format(cli, table):
    rows = cli.json("compare", *table, *QUICK)["rows"]
    lines = map(json.loads, cli("compare", *table, *QUICK, "-f", "jsonl").stdout.splitlines())
    as_csv = cli("compare", *table, *QUICK, "-f", "csv")
    assert [row["analyzer"] for row in rows] == ["raw", "folded", "lemma"]
    for row, line, cells in zip(rows, lines, csv_rows(as_csv), strict=True):
        assert row["macro_f1"] == line["macro_f1"] == float(cells["macro_f1"])
        assert row["against"]["raw"]["p_value"] == float(cells["against_raw_p_value"])
    assert "lemmatising" in as_csv.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["compare", "mail", "--folds", 3, "--holdout", 0.1], 2, "give one of them"),
        (["evaluate", "mail", "--model", "m", "--no-pieces"], 2, "--no-pieces is for training"),
        (["evaluate", "a=-", "--test", "b=-"], 2, "only once"),
        (["evaluate", "mail", "--test", "a=mail", "b=mail"], 2, "b=mail follows it"),
        (["evaluate", "mail", "--test=a=mail", "b=mail"], 2, "b=mail follows it"),
        (["evaluate", "mail", "--report", "no/r.html"], 1, "cannot be written"),
        (["compare", "mail", *QUICK, "--spam-label", "junk"], 2, "no label 'junk'"),
    ],
)
def test_failures_are_one_line(cli, arguments, status, message):
    assert message in cli.error(*arguments, status=status)


def test_long_labels_keep_their_ends(cli):
    folder = "Departamentul de relații cu clienții / reclamații și sesizări / "
    rows = "".join(f"{end} {n},{folder}{end}\n" for end in ("nord", "sud") for n in range(10))
    (cli.folder / "in.csv").write_text(f"text,label\n{rows}")
    shown = cli("evaluate", "in.csv").stdout
    assert "sesizări / nord" in shown and "sesizări / sud" in shown and folder not in shown

import csv
import io
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import rotext
from rotext.paths import bundled
from rotext.sources.limits import MAX_NESTING

CASES = Path(__file__).parents[1] / "sources/cases"
PRIZE = bundled("corpora") / "premiu.eml"
TOO_DEEP = "Subject: x\n" + "Content-Type: message/rfc822\n\n" * (MAX_NESTING + 2)


def rows(output):
    return list(csv.reader(io.StringIO(output.decode("utf-8-sig"), newline="")))


def test_the_starter_model_is_used_and_named(cli):
    done = cli("classify", PRIZE)
    assert done.stdout.splitlines()[1].split()[::2] == ["spam", "yes"]
    assert "starter" in done.stderr


def test_a_file_standard_input_and_python_agree(cli, trained):
    env = {"ROTEXT_MODEL": str(trained.path)}
    expected = trained.classify(PRIZE.read_bytes())
    fields = {
        name: getattr(expected, name) for name in ("label", "sure", "probabilities", "scores")
    }
    assert cli.json("classify", PRIZE, env=env) == [{"id": str(PRIZE), **fields}]
    assert cli.json("classify", input=PRIZE.read_text(), env=env)[0].items() >= fields.items()


def test_one_bad_message_keeps_its_line_and_stops_nothing(cli):
    mails = ["Subject: unu\n\nx\n", TOO_DEEP, "Subject: trei\n\nx\n"]
    (cli.folder / "box").write_text("".join(f"From -\n{mail}\n" for mail in mails))
    done = cli("classify", "box", "--format", "jsonl")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["id"], "error" in line) for line in lines] == [
        ("box:1", False),
        ("box:2", True),
        ("box:3", False),
    ]
    assert "box:2: parts are nested past the limit" in done.stderr
    cli("classify", input=TOO_DEEP, status=1)


def test_a_table_comes_back_whole_and_cannot_run(cli):
    table = 'nr;Mesaj;nr\n-1,5;=HYPERLINK(1);@x\n2;;"a;=b"\n3;"Plăți\nîntârziate";+cmd\n'
    (cli.folder / "in.csv").write_text(table)
    output = cli("classify", "in.csv", "--format", "csv", input=b"").stdout
    assert output.startswith(b"\xef\xbb\xbf")
    assert [row[:3] for row in rows(output)] == [
        ["nr", "Mesaj", "nr"],
        ["-1,5", "'=HYPERLINK(1)", "'@x"],
        ["2", "", "a;'=b"],
        ["3", "Plăți\nîntârziate", "'+cmd"],
    ]
    assert rows(output)[0][3:6] == ["rotext_label", "rotext_probability", "rotext_sure"]
    assert all(row[3] in ("ham", "spam") for row in rows(output)[1:])


def test_classifying_a_result_again_replaces_its_verdicts(cli):
    (cli.folder / "in.csv").write_text("nr,text\n1,Factura pe mai\n")
    first = cli("classify", "in.csv", "--format", "csv", input=b"").stdout
    (cli.folder / "in.csv").write_bytes(first)
    assert cli("classify", "in.csv", "--format", "csv", input=b"").stdout == first


def test_a_column_that_comes_late_is_kept(cli):
    (cli.folder / "in.jsonl").write_text('{"text": "a"}\n{"notă": "n", "text": "b"}\n')
    output = cli("classify", "in.jsonl", "--format", "csv", input=b"").stdout
    assert [row[:2] for row in rows(output)] == [["text", "notă"], ["a", ""], ["b", "n"]]


@pytest.mark.parametrize("format", ["table", "json", "csv"])
@pytest.mark.parametrize("command", ["classify", "explain", "lemmatize"])
def test_control_characters_never_reach_the_terminal(cli, command, format):
    hostile = "a\x1b[2Jb\x9b\x07\u202ec"
    (cli.folder / f"{hostile}.eml").write_text(f"Subject: {hostile}\n\nhttp://x.ro/{hostile}")
    done = cli(command, f"{hostile}.eml", "--format", format)
    assert ".eml" in done.stdout or command == "explain"
    assert not set("\x1b\x9b\x07\u202e") & set(done.stdout + done.stderr)


def test_explain_adds_up(cli):
    result = cli.json("explain", PRIZE)
    total = result["constant"] + sum(share["share"] for share in result["shares"])
    assert total == pytest.approx(result["scores"]["spam"])
    assert ("câștigat", "câștiga") in {(s["form"], s["lemma"]) for s in result["shares"]}
    *shown, score = (
        float(line.split()[0]) for line in cli("explain", PRIZE).stdout.splitlines()[3:]
    )
    assert sum(shown) == pytest.approx(score, abs=0.002)


def test_lemmatize_gives_a_mails_subject_and_body(cli):
    [line] = cli.json("lemmatize", CASES / "mail/html-inline-hidden.eml")
    assert line["words"][0] == {"form": "Plățile", "lemma": "plată"}
    assert line["words"][-1] == {"form": "acasă", "lemma": "acasă"}


def test_text_on_the_command_line_is_repaired_like_a_file(cli):
    [line] = cli.json("lemmatize", "--text", "facturÄƒ")
    assert line["words"] == [{"form": "factură", "lemma": "factură"}]


def test_lemmatize_prints_what_python_gives_in_every_format(cli):
    chance = random.Random(0)
    parts = ["Plățile", "site-ul", "1,5", "x.ro/a", "%s", *'",;\\ \t\n\r\u2028\u00a0']
    texts = ["".join(chance.choices(parts, k=chance.randrange(12))) for _ in range(300)]
    texts.append(" ".join(map(str, range(25_000))))
    (cli.folder / "a,b.json").write_text(json.dumps([{"text": text} for text in texts]))
    by_id = {f"a,b.json:{n}": rotext.lemmatize(text) for n, text in enumerate(texts, start=1)}
    records = [{"id": id, "words": [w._asdict() for w in words]} for id, words in by_id.items()]
    lines = [["form", "lemma", "id"], *([*w, id] for id, words in by_id.items() for w in words)]

    def printed(format):
        return cli("lemmatize", "a,b.json", "--format", format, input=b"").stdout

    assert json.loads(printed("json")) == records
    assert list(map(json.loads, printed("jsonl").splitlines())) == records
    assert rows(printed("csv")) == lines
    assert [line.split() for line in printed("table").decode().splitlines()] == lines


@pytest.mark.parametrize("format", ["table", "json", "csv"])
def test_lemmatize_prints_the_same_with_workers(cli, format):
    (cli.folder / "deep.eml").write_text(TOO_DEEP)
    call = ["lemmatize", "mail", "mail", "deep.eml", "mail", "--format", format, "--workers"]
    alone, shared = cli(*call, 1), cli(*call, 2)
    assert (shared.stdout, shared.stderr) == (alone.stdout, alone.stderr)
    assert "factură" in shared.stdout and "deep.eml: parts are nested" in shared.stderr


def test_lemmatize_keeps_a_bad_message_and_lets_no_cell_run(cli):
    (cli.folder / "=box").write_text(f"From -\nSubject: unu\n\n\nFrom -\n{TOO_DEEP}\n")
    assert rows(cli("lemmatize", "=box", "--format", "csv", input=b"").stdout)[1:] == [
        ["unu", "unu", "'=box:1"]
    ]
    _, bad = cli.json("lemmatize", "=box")
    assert bad["words"] == [] and "nested past the limit" in bad["error"]


def test_names_in_another_charset_come_out_as_text(cli, model_file):
    name = "plăţi".encode("cp1250").decode(errors="surrogateescape")
    (cli.folder / f"{name}.jsonl").write_text('{"text": "a\\ud800", "\\udc00": "\\ud800"}')
    for command in ("classify", "lemmatize"):
        assert cli.json(command, f"{name}.jsonl")[0]["id"] == "plăţi.jsonl:1"
    output = cli("classify", f"{name}.jsonl", "--format", "csv", input=b"").stdout
    assert [row[:2] for row in rows(output)] == [["text", "?"], ["a?", "?"]]
    assert cli.json("export", name, "--model", model_file)["path"] == "plăţi"
    assert (cli.folder / name).exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["classify", "nowhere.eml"], 1, "nowhere.eml: no such file"),
        (["classify", PRIZE, "--text", "a"], 2, "give one of them"),
        (["classify", PRIZE, "--model", PRIZE], 1, "not a rotext model"),
        (["explain", "mail"], 2, "several documents"),
    ],
)
def test_errors_are_one_line(cli, arguments, status, message):
    assert message in cli.error(*arguments, status=status)


def test_classifying_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "rotext", "classify", PRIZE]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "numpy" in imported
    assert not imported & {"spacy", "scipy", "sklearn", "rich", "chardet", "urllib"}
    assert not imported & {"rotext.sources.tables", "rotext.sources.folders"}


def test_the_output_is_never_taken_for_input(cli):
    (cli.folder / "a.txt").write_text("Salut")

    def classify(input):
        with (cli.folder / "out.txt").open("w") as output:
            command = [cli.program, "classify", input, "--format", "JSONL"]
            return subprocess.run(command, stdout=output, stderr=subprocess.PIPE, cwd=cli.folder)

    assert classify(".").returncode == 0
    assert json.loads((cli.folder / "out.txt").read_text())["id"] == "a.txt"
    assert b"the output goes to this same file" in classify("out.txt").stderr


def test_a_text_or_a_model_in_the_place_of_a_file(cli, model_file):
    assert "give a text with --text" in cli.error("classify", "Bună ziua")
    assert "put --model in front" in cli.error("lemmatize", model_file)


def test_csv_output_reads_back_as_the_same_texts(cli):
    texts = ["@ion salut", "- da", "=) super", "a;=1+1", "\t+da", "'citat'", "s'a dus -"]
    with (cli.folder / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([text] for text in ["text", *texts])
    (cli.folder / "out.csv").write_text(cli("classify", "in.csv", "-f", "csv").stdout, "utf-8")
    assert "'@ion" in (cli.folder / "out.csv").read_text("utf-8")
    assert [row.text for row in rotext.read(cli.folder / "out.csv")] == list(map(str.strip, texts))


def test_explain_takes_the_option_that_its_error_suggests(cli):
    (cli.folder / "a.csv").write_text("nr,scrisoare\n1,factura\n")
    assert "--text-column" in cli.error("explain", "a.csv")
    shares = cli.json("explain", "a.csv", "--text-column", "scrisoare")["shares"]
    assert [share["form"] for share in shares] == ["factura"]

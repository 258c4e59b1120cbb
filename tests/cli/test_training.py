import gzip
import mailbox
import re

import pytest

from rotext import Classifier
from rotext.paths import bundled

PRIZE = bundled("corpora") / "premiu.eml"


def test_train_then_info(cli):
    (cli.folder / "in.csv").write_text("Mesaj;Etichetă\nplata facturii;facturi\nreduceri;Oferte\n")
    cli(
        "train", "in.csv", f"oferte={PRIZE}", "-m", "m", "--method", "classic", "--analyzer", "stem"
    )
    info = cli.json("info", "--model", "m")
    assert info["labels"] == {"Oferte": 2, "facturi": 1}
    assert (info["method"], info["analyzer"], info["spam_label"]) == ("classic", "stem", None)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("text,label\na,x\nb,y\n", [], "already exists.*--force"),
        ("text,label\na,x\nb,x\n", ["--force"], "one label 'x'"),
        ("text,label\n", ["--force"], "no (examples|rows)"),
        (None, ["--force"], "no such file"),
    ],
)
def test_bad_input_leaves_the_old_model_whole(cli, model_file, table, options, message):
    before = model_file.read_bytes()
    if table:
        (cli.folder / "in.csv").write_text(table)
    assert re.search(message, cli.error("train", "in.csv", "--model", model_file, *options))
    assert model_file.read_bytes() == before


def test_train_does_not_take_its_model_from_the_environment(cli, model_file):
    done = cli("train", "mail", "--force", env={"ROTEXT_MODEL": str(model_file)}, status=2)
    assert "--model" in done.stderr


@pytest.mark.parametrize(("precision", "is_too_high"), [(0.95, False), (0.9999, True)])
def test_a_precision_has_its_cost(cli, trained, precision, is_too_high):
    notes = cli("train", "mail", "--model", "m", "--min-precision", precision).stderr
    left, default = Classifier.load(cli.folder / "m").info()["coverage"], trained.info()["coverage"]
    assert f"{left:.1%} of held-out examples were sure, against {default:.1%} without" in notes
    assert ("too small" in notes) == is_too_high


def test_learn_move_forget_refit(cli, model_file):
    def outcome(*arguments):
        counts = cli.json(
            *arguments, input=PRIZE.read_text(), env={"ROTEXT_MODEL": str(model_file)}
        )
        return [name for name, count in counts.items() if count]

    assert outcome("learn", "ham") == ["learned"]
    assert Classifier.load(model_file).classify(PRIZE.read_bytes()).label == "ham"
    assert outcome("learn", "ham") == ["unchanged"]
    assert outcome("learn", "spam") == ["moved"]
    assert outcome("forget") == ["forgotten"]
    assert cli("refit", "-m", model_file, "--if-due").stdout == "no refit is due\n"
    assert (
        cli("refit", "-m", model_file, "--keep", 10).stdout
        == "refitted on 20 examples, expired 800\n"
    )


def test_a_mistyped_label_does_not_pass_in_silence(cli, model_file):
    assert "new label" not in cli("learn", "SPAM", PRIZE, "-m", model_file).stderr
    notes = cli("learn", "spma", PRIZE, "-m", model_file).stderr
    assert "spma is a new label, beside ham, spam" in notes


def test_spam_and_ham_stand_for_the_labels_of_an_account(cli, mails):
    names = {"spam": "E-mail nedorit", "ham": "Inbox"}
    model = Classifier.train((mail, names[mail.label]) for mail in mails[::5])
    model.save(cli.folder / "m")
    for name, label in names.items():
        assert "new label" not in cli("learn", name, PRIZE, "-m", "m").stderr
        assert model.learned_labels([PRIZE.read_bytes()]) == [label]
    assert cli.json("info", "-m", "m")["spam_label"] == "E-mail nedorit"
    result = cli.json("evaluate", "mail", "-m", "m", "--report", "r.html")
    assert list(result["labels"]) == ["E-mail nedorit", "Inbox"]
    assert result["labels"]["Inbox"]["support"] == sum(mail.label == "ham" for mail in mails)


def test_learning_a_maildir_as_ham_leaves_its_spam_alone(cli):
    box = mailbox.Maildir(cli.folder / "M")
    box.add("Subject: raport\n\ngata")
    box.add_folder("Junk").add("Subject: premiu\n\nacum")
    cli("learn", "spam", "M/.Junk", "-m", "m")
    assert cli("learn", "ham", "M", "-m", "m").stdout.startswith("learned 1, moved 0")


def test_files_of_one_text_a_line_get_a_hint(cli):
    (cli.folder / "a.txt").write_text("unu, doi\ntrei\n")
    (cli.folder / "b.txt").write_text("patru\n")
    call = ["train", "a=a.txt", "b=b.txt", "-m", "m", "--force", "-f", "csv"]
    assert "--text-column 1" in cli(*call).stderr
    assert cli(*call, "--text-column", "1").stdout.split()[1:] == ["a,2", "b,1"]


def test_info_as_csv_has_every_field(cli, trained):
    rows = cli("info", "-m", trained.path, "-f", "csv").stdout.splitlines()
    assert {"examples of ham,490", "sure_above of ham,0.9", "method,weighted"} < set(rows)


def test_learning_nothing_starts_no_model(cli):
    assert "the label comes first" in cli.error("learn", PRIZE, "--model", "m", status=2)
    assert "the label comes first" in cli.error("learn", PRIZE, PRIZE, "--model", "m", status=2)
    assert "comes first" in cli.error("learn", f"{PRIZE}:3", PRIZE, "--model", "m", status=2)
    cli("learn", "spam", "--model", "m", input="\n", status=1)
    assert not list(cli.folder.iterdir())


def test_export(cli, model_file):
    assert "would replace the model" in cli.error(
        "export", model_file, "-m", model_file, "--force", status=2
    )
    assert cli.json("export", "shared", "--model", model_file)["agreement"] > 0.95
    assert "scoring-only" in cli.error("learn", "spam", PRIZE, "--model", "shared")


def test_corpora_are_listed_with_their_licences(cli):
    listed = {corpus["name"]: corpus for corpus in cli.json("corpora")}
    assert listed["mail"]["status"] == "bundled"
    assert listed["laroseda"]["licence"] == "CC BY-NC-SA 4.0"
    assert "EACL 2021" in listed["laroseda"]["citation"]


TABLE = "text,label\na,x\nb,y\n"
MBOX = b"From - Thu Jan  2 10:00:00 2025\nFrom: a@example.ro\nSubject: s\n\nda\n"
DATA_FILES = {
    "data.csv": TABLE.encode(),
    "data": TABLE.encode(),
    "export.dat": TABLE.encode("utf-16"),
    "rows": b'{"text": "a", "label": "x"}\n',
    "notes.txt": b"O reclamatie.",
    "Inbox": MBOX,
    "Inbox.gz": gzip.compress(MBOX),
}


@pytest.mark.parametrize("name", DATA_FILES)
def test_force_spares_data(cli, name):
    (cli.folder / name).write_bytes(DATA_FILES[name])
    assert "holds data" in cli.error("train", "mail", "--model", name, "--force")
    assert (cli.folder / name).read_bytes() == DATA_FILES[name]


@pytest.mark.parametrize("content", ["", "what is left of a model"])
def test_force_replaces_an_empty_or_ruined_model(cli, content):
    (cli.folder / "m").write_text(content)
    assert cli.json("train", "worked-example", "--model", "m", "--force")["labels"]


def test_a_tilde_that_no_shell_expanded(cli):
    home = {"HOME": str(cli.folder)}
    cli("train", "worked-example", "--model=~/m", "--analyzer", "raw", env=home)
    assert (cli.folder / "m").is_file()
    assert cli.json("info", env=home | {"ROTEXT_MODEL": "~/m"})["analyzer"] == "raw"


def test_update_learns_a_corrected_table_by_its_own_labels(cli, tmp_path):
    table, model = tmp_path / "t.csv", tmp_path / "t.rotext"
    table.write_text("text,label\nbun,pos\nslab,neg\nrău,pos\n")
    cli("train", table, "-m", model)
    table.write_text("text,label\nbun,pos\nslab,neg\nrău,neg\nașa și așa,neutru\n")
    done = cli("update", table, "-m", model)
    assert done.stdout == "learned 1, moved 1, already known 2\n"
    assert "neutru is a new label, beside neg, pos" in done.stderr
    assert cli.json("info", "-m", model)["labels"] == {"neg": 2, "neutru": 1, "pos": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([f"spam={PRIZE}"], "the label stands alone"),
        (["ham", f"spam={PRIZE}"], "given as ham and as spam"),
    ],
)
def test_learn_refuses_the_syntax_of_train(cli, model_file, arguments, message):
    before = model_file.read_bytes()
    assert message in cli.error("learn", *arguments, "-m", model_file, input="salut", status=2)
    assert model_file.read_bytes() == before


def test_every_text_is_learned_and_a_files_name_is_pointed_out(cli):
    done = cli("learn", "spam", "--text", "unu doi", "--text", PRIZE, "-m", "m")
    assert "learned 2" in done.stdout and "leave out --text" in done.stderr


def test_one_column_cannot_be_text_and_label(cli):
    (cli.folder / "in.csv").write_text("Mesaj,Etichetă\na,x\nb,y\n")
    error = cli.error("train", "in.csv", "-m", "m", "--label-column", "Mesaj")
    assert "'Mesaj' would be text and label" in error

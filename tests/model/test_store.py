"""The model file under bad input, many writers, kills and a full disk, with real processes."""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from rotext import Classifier, ModelError
from support.programs import wait_until

TINY = [("premiu", "spam"), ("raport", "ham")]
LEARNER = """
import itertools, sys, rotext
model = rotext.Classifier.load(sys.argv[1])
for number in itertools.count():
    model.learn(text := f"corectura {sys.argv[2]} {number}", f"label {number % 2}")
    print(text, flush=True)
"""


def change(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_a_saved_model_is_private_and_scores_the_same(trained, model_file, mails):
    assert model_file.stat().st_mode & 0o777 == 0o600
    assert list(Classifier.load(model_file).classify_many(mails)) == list(
        trained.classify_many(mails)
    )


@pytest.mark.parametrize("name", ["a?mode=ro", "a#b", "100%41", "ș b", "\udce2", ":memory:"])
def test_a_model_is_kept_under_the_very_name_given(tmp_path, name):
    (folder := tmp_path / "models").mkdir()
    Classifier.train(TINY).save(folder / name)
    # A leading pair of slashes would make a host of the first folder.
    assert Classifier.load(f"/{folder / name}").learn("text nou", "nou").learned == 1
    assert [path.name for path in folder.iterdir()] == [name]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "there is no model"),
        (lambda path: path.write_text("no model at all\n" * 50), "not a rotext model"),
        (lambda path: path.write_bytes(b""), "not a rotext model"),
        (lambda path: change(path, "PRAGMA application_id = 7"), "not a rotext model"),
        (lambda path: change(path, "PRAGMA user_version = 3"), "newer model format 3.*upgrade"),
        (lambda path: change(path, "PRAGMA user_version = 1"), "first release; train it again"),
        (lambda path: path.write_bytes(path.read_bytes()[:50_000]), "damaged"),
        (
            lambda path: change(path, "UPDATE arrays SET npy = zeroblob(9) WHERE rowid = 2"),
            "damaged",
        ),
        (lambda path: change(path, "UPDATE state SET json = '[]'"), "damaged"),
        (
            lambda path: change(
                path, "UPDATE arrays SET name = 'glossary/text' WHERE name = 'glossary.text'"
            ),
            "damaged",
        ),
    ],
)
def test_a_file_that_is_no_good_model(model_file, spoil, message):
    spoil(model_file)
    with pytest.raises(ModelError, match=message):
        Classifier.load(model_file)
    Classifier.train(TINY).save(model_file, overwrite=True)
    assert Classifier.load(model_file).classify("premiu").label == "spam"


def test_a_table_is_no_model_and_is_not_replaced(model_file):
    model_file.write_text("text,label\n" * 50)
    with pytest.raises(ModelError, match="not a rotext model"):
        Classifier.load(model_file)
    with pytest.raises(ModelError, match="holds data"):
        Classifier.train(TINY).save(model_file, overwrite=True)
    assert model_file.read_text() == "text,label\n" * 50


@pytest.mark.parametrize(
    "damage",
    [
        "forms = forms || char(10)",
        "counts = x'01'",
        "pairs = x'0000ffff'",
        "pairs = x'0000'",
        "digest = 7",
        "label = x'00'",
    ],
)
def test_a_damaged_example_is_named_as_damage(model_file, damage):
    change(model_file, f"UPDATE ledger SET {damage} WHERE id = 3")
    with pytest.raises(ModelError, match="damaged"):
        Classifier.load(model_file).refit()


def test_a_refit_ends_on_a_ledger_whose_ids_are_damaged(tmp_path):
    examples = [(f"text {number}", "ab"[number % 2]) for number in range(9)]
    Classifier.train(examples).save(path := tmp_path / "model")
    ((page,),) = change(path, "SELECT rootpage FROM sqlite_schema WHERE name = 'ledger'")
    ((size,),) = change(path, "PRAGMA page_size")
    file = bytearray(path.read_bytes())
    # The page points to its rows from byte 8 on. Each starts with a byte of length, then its id.
    start = (page - 1) * size
    last_row = start + int.from_bytes(file[start + 8 + 2 * 8 :][:2])
    assert file[last_row + 1] == 9
    file[last_row + 1] = 1
    path.write_bytes(file)
    with pytest.raises(ModelError, match="damaged"):
        Classifier.load(path).refit()


@pytest.mark.parametrize("name", ["mail.rotext", "new.rotext"])
def test_eight_processes_lose_no_update(cli, model_file, name):
    def learn(process):
        for number in range(2):
            cli("learn", f"label {number}", "--text", f"text {process} {number}", "--model", name)

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(learn, range(8)))
    model = Classifier.load(cli.folder / name)
    assert model.info()["labels"].items() >= {("label 0", 8), ("label 1", 8)}
    assert {"label 0", "label 1"} <= set(model.labels)


def test_a_kill_loses_no_acknowledged_correction(model_file):
    chance = random.Random(0)
    for attempt in range(8):
        command = [sys.executable, "-c", LEARNER, model_file, str(attempt)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as learner:
            first = learner.stdout.readline()
            time.sleep(chance.uniform(0, 0.15))
            learner.kill()
            acknowledged = (first + learner.stdout.read()).split("\n")[:-1]
        assert acknowledged
        assert None not in Classifier.load(model_file).learned_labels(acknowledged)
        assert change(model_file, "PRAGMA integrity_check") == [("ok",)]


def test_sigterm_waits_for_the_end_of_a_change(cli, model_file):
    journal = Path(f"{model_file}-journal")
    command = [cli.program, "learn", "spam", "--text", "zmeură", "--model", model_file]
    with closing(sqlite3.connect(model_file)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM sqlite_master").fetchall()  # Holds up the commit.
        learner = subprocess.Popen(command)
        wait_until(journal.exists)
        learner.terminate()
    assert learner.wait() == -signal.SIGTERM
    assert not journal.exists()
    assert Classifier.load(model_file).learned_labels(["zmeură"]) == ["spam"]


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small tmpfs")
    yield disk
    subprocess.run(["umount", disk], check=True)


@pytest.mark.parametrize("room", [0, 20_000, 600_000])
def test_a_full_disk_leaves_the_model_whole(cli, trained, small_disk, room):
    trained.save(path := small_disk / "model")
    cli("learn", "spam", "--text", "prima corectură", "--model", path)
    before = path.read_bytes()
    (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
    for arguments in (
        ["learn", "spam", "--text", "ședința de mâine", "--model", path],
        ["train", "mail-folders", "--force", "--model", path],
        ["train", "mail", "--model", small_disk / "other"],
    ):
        assert "the disk is full" in cli.error(*arguments)
    assert Classifier.load(path).learned_labels(["prima corectură"]) == ["spam"]
    assert path.read_bytes() == before
    assert sorted(file.name for file in small_disk.iterdir()) == ["filler", "model"]


def test_a_model_keeps_its_file_when_the_directory_changes(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        Classifier.train([("da", name), ("nu", "c")]).save("m")
    model = Classifier.load("m")
    monkeypatch.chdir(tmp_path / "a")
    model.learn("poate", "c")
    counts = [Classifier.load(tmp_path / name / "m").info()["labels"] for name in "ab"]
    assert counts == [{"a": 1, "c": 1}, {"b": 1, "c": 2}]

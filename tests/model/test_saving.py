import copy
import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from rotext import Classifier, ModelError
from rotext.model import saving

TINY = [("premiu", "spam"), ("raport", "ham")]


def test_a_model_is_replaced_only_when_asked_and_in_place(model_file):
    new, live, inode = Classifier.train(TINY), Classifier.load(model_file), model_file.stat().st_ino
    with pytest.raises(ModelError, match="already exists"):
        new.save(model_file)
    new.save(model_file, overwrite=True)
    live.learn("raportul nou", "ham")
    assert model_file.stat().st_ino == inode
    assert Classifier.load(model_file).info()["labels"] == {"ham": 2, "spam": 1}


def test_a_model_that_appears_during_a_save_is_not_replaced(trained, tmp_path, monkeypatch):
    def passes_just_in_time(path, overwrite):
        monkeypatch.undo()
        trained.save(path)

    monkeypatch.setattr(saving, "check_destination", passes_just_in_time)
    with pytest.raises(ModelError, match="already exists"):
        Classifier().save(tmp_path / "new")
    assert Classifier.load(tmp_path / "new").info()["labels"] == trained.info()["labels"]


def test_the_journal_of_a_deleted_model_does_no_harm(model_file):
    journal, kept = (model_file.with_name(model_file.name + end) for end in ("-journal", "-kept"))
    with closing(sqlite3.connect(model_file)) as connection:
        connection.execute("PRAGMA cache_size = 1")  # So that it writes before the commit.
        connection.execute("DELETE FROM ledger")
        shutil.copy(journal, kept)
    model_file.unlink()
    kept.rename(journal)
    Classifier.train(TINY).save(model_file)
    assert Classifier.load(model_file).info()["labels"] == {"ham": 1, "spam": 1}


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_replaced_model_keeps_its_link_owner_and_group(model_file, is_damaged):
    owner = (65534, 65534) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(model_file, *owner)
    model_file.chmod(0o640)
    if is_damaged:
        os.truncate(model_file, 50_000)
    (link := model_file.with_name("link")).symlink_to(model_file)
    Classifier.train(TINY).save(link, overwrite=True)
    found = model_file.stat()
    assert (found.st_uid, found.st_gid, found.st_mode & 0o777) == (*owner, 0o640)
    assert link.is_symlink() and Classifier.load(model_file).info()["labels"]["ham"] == 1


def test_a_link_to_nothing_is_not_replaced_unasked(tmp_path):
    (link := tmp_path / "link").symlink_to(tmp_path / "unmounted")
    with pytest.raises(ModelError, match="link to nothing"):
        Classifier.train(TINY).save(link)
    assert link.is_symlink() and not link.exists()


@pytest.mark.parametrize(("has_ledger", "mode"), [(True, 0o600), (False, 0o644)])
def test_only_a_ledger_makes_a_public_file_private(model_file, caplog, has_ledger, mode):
    model_file.chmod(0o644)
    new = Classifier.train(TINY)
    (new if has_ledger else new.scoring_only()).save(model_file, overwrite=True)
    assert model_file.stat().st_mode & 0o777 == mode
    assert ("only its owner" in caplog.text) == has_ledger


def test_saving_over_a_locked_model_gives_up(model_file, monkeypatch):
    monkeypatch.setattr("rotext.model.store._PATIENCE_SECONDS", 0.1)
    with closing(sqlite3.connect(model_file)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(ModelError, match="is locked"):
            Classifier.train(TINY).save(model_file, overwrite=True)


def test_what_a_thread_learns_during_the_first_save_reaches_the_file(tmp_path, monkeypatch):
    model, save, lessons = Classifier.train(TINY), saving.save, []

    def save_and_linger(*arguments, **options):
        save(*arguments, **options)
        lessons.append(thread.submit(model.learn, "raportul nou", "ham"))
        wait(lessons, timeout=0.5)

    monkeypatch.setattr(saving, "save", save_and_linger)
    with ThreadPoolExecutor(1) as thread:
        model.save(tmp_path / "new")
    assert lessons[0].result().learned == 1
    assert Classifier.load(tmp_path / "new").info()["labels"] == {"ham": 2, "spam": 1}


def test_a_model_may_be_named_from_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    Classifier.train(TINY).save("~/mine")
    assert Classifier.load("~/mine").path == tmp_path / "mine"


def test_saving_a_copy_leaves_the_original_in_memory(tmp_path):
    model = Classifier.train(TINY)
    copy.copy(model).save(tmp_path / "copy")
    assert model.path is None

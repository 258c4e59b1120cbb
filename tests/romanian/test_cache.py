import os
import subprocess
import sys
import tempfile

import pytest

from rotext.romanian import building, cache_folder
from rotext.romanian.cache import open_lexicon
from rotext.romanian.lexicon import pack

TINY = pack({"mere": "măr"}, {}, {})


@pytest.fixture
def builds(monkeypatch, tmp_path):
    """An empty cache and temporary folder, and a record of the builds, each of a tiny lexicon."""
    record = []
    monkeypatch.setenv("ROTEXT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(building, "build", lambda: record.append(TINY) or TINY)
    return record


@pytest.fixture
def read_only_home(monkeypatch, tmp_path):
    """Below a file, so that not even root can write there."""
    (tmp_path / "home").touch()
    monkeypatch.setenv("ROTEXT_CACHE", str(tmp_path / "home" / "cache"))


def works():
    return open_lexicon().find("mere") == ("mere", "măr")


def start(script, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", script],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def test_it_is_built_once_and_says_so(builds, caplog):
    assert works()
    assert works()
    assert len(builds) == caplog.text.count("Building the Romanian lexicon") == 1


@pytest.mark.parametrize("damaged", [b"", bytes(4), TINY[:-9], TINY[:60] + b"\xff" + TINY[61:]])
def test_a_damaged_cache_is_rebuilt(builds, damaged):
    assert works()
    (path,) = cache_folder().glob("*.bin")
    path.write_bytes(damaged)
    assert works()
    assert path.read_bytes() == TINY


def test_a_read_only_home_builds_only_once(builds, read_only_home):
    assert works()
    assert works()
    assert len(builds) == 1


def test_the_home_of_an_unknown_user_is_like_a_read_only_one(builds, monkeypatch):
    monkeypatch.setenv("ROTEXT_CACHE", "~no-such-user/cache")
    assert works()
    assert works()
    assert len(builds) == 1


def test_a_temporary_folder_open_to_others_is_not_used(builds, read_only_home, tmp_path, caplog):
    shared = tmp_path / f"rotext-{os.geteuid()}"
    shared.mkdir()
    shared.chmod(0o777)
    assert works()
    assert list(shared.iterdir()) == []
    assert "Set ROTEXT_CACHE" in caplog.text


def test_two_processes_share_one_build_and_every_build_is_the_same(tmp_path):
    script = "from rotext.romanian import lemmatize; print(lemmatize('merele')[0].lemma == 'măr')"
    both = [start(script, ROTEXT_CACHE=str(tmp_path), PYTHONHASHSEED=seed) for seed in "12"]
    outputs, notes = zip(*(process.communicate() for process in both), strict=True)
    assert outputs == ("True\n", "True\n")
    assert "".join(notes).count("Building") == 1
    open_lexicon()
    (built,) = tmp_path.glob("*.bin")
    assert built.read_bytes() == (cache_folder() / built.name).read_bytes()


def test_a_cached_lexicon_needs_no_heavy_library():
    open_lexicon()
    script = """
import sys
from rotext.romanian import lemmatize
lemmatize("mere")
print(sorted({"spacy", "numpy", "simplemma", "wordfreq"} & set(sys.modules)))
"""
    assert start(script).communicate() == ("[]\n", "")

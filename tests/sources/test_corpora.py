import json
from collections import Counter
from dataclasses import replace
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from rotext.errors import InputError, UsageError
from rotext.sources import corpora, read


def reviews(*stars_by_index):
    listed = [
        {
            "index": str(index),
            "title": "Titlu",
            "content": f"text {index}",
            "starRating": str(stars),
        }
        for index, stars in stars_by_index
    ]
    return json.dumps({"reviews": listed})


SERVED = {
    "negative_reviews.json": reviews((1, 1), (2, 2)),
    "positive_reviews.json": reviews((3, 4)),
    "laroseda_test.json": reviews((2, 2)),
    "train.csv": ",Tweet,Emotion\n0,unu,Frica\n",
    "test.csv": ",Tweet,Emotion\n0,doi,Furie\n",
    "val.csv": ",Tweet,Emotion\n0,trei,Frica\n",
}


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The public corpora, shrunk and moved to a server on loopback."""
    folder = tmp_path / "served"
    folder.mkdir()
    for name, content in SERVED.items():
        (folder / name).write_text(content)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    Thread(target=server.serve_forever, args=(0.01,)).start()

    def moved(file):
        url = f"http://127.0.0.1:{server.server_port}/{file['name']}"
        return {**file, "url": url, "sha256": sha256(SERVED[file["name"]].encode()).hexdigest()}

    for name, corpus in corpora.corpora().items():
        files = [moved(file) for file in corpus.files]
        monkeypatch.setitem(corpora.corpora(), name, replace(corpus, files=files))
    monkeypatch.setattr(corpora, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


def found(name):
    return [(document.text, document.label) for document in read(name, labelled=True)]


def test_public_corpus_and_its_parts(served):
    assert found("laroseda:train") == [("Titlu\ntext 1", "neg"), ("Titlu\ntext 3", "pos")]
    assert found("laroseda:test") == [("Titlu\ntext 2", "neg")]
    assert found("laroseda") == found("laroseda:train") + found("laroseda:test")
    assert found("red:test") == [("doi", "Furie"), ("trei", "Frica")]


def test_cache_spares_the_download_and_is_verified(served):
    assert not corpora.corpora()["red"].cached
    folder = corpora.fetch("red")
    assert corpora.corpora()["red"].cached
    (served / "test.csv").unlink()
    (folder / "train.csv").write_text("damaged")
    assert [text for text, _ in found("red")] == ["unu", "doi", "trei"]


def test_wrong_checksum_keeps_nothing(served):
    (served / "train.csv").write_text("changed")
    with pytest.raises(InputError, match="wrong checksum"):
        corpora.fetch("red")
    assert not list(corpora.corpora()["red"].folder.iterdir())


def test_failed_download_names_the_cure(served):
    (served / "train.csv").unlink()
    with pytest.raises(InputError, match=r"cannot download .* save it as .*train\.csv"):
        corpora.fetch("red")


def test_unknown_name():
    with pytest.raises(UsageError, match="laroseda"):
        corpora.fetch("larosed")


def test_existing_path_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mail").write_text("unu")
    assert [document.text for document in read("mail")] == ["unu"]


def test_bundled_mail():
    by_verdict, by_folder = found("mail"), found("mail-folders")
    assert {label for _, label in by_verdict} == {"ham", "spam"}
    assert len({label for _, label in by_folder}) > 2
    assert Counter(text for text, _ in by_verdict) == Counter(text for text, _ in by_folder)


def test_worked_example():
    assert {label for _, label in found("worked-example")} == {"spam", "nu spam"}

"""Models that were stored by each released format. The files must never be made again."""

import json
import shutil
from pathlib import Path

import pytest

from rotext import Classifier

FORMATS = Path(__file__).with_name("formats")
EXPECTED = json.loads((FORMATS / "expected.json").read_text())
MAIL = (FORMATS / "mail.eml").read_bytes()


@pytest.mark.parametrize("name", EXPECTED)
def test_an_old_model_opens_whole(name, tmp_path):
    model = Classifier.load(shutil.copy(FORMATS / name, tmp_path))
    assert model.classify(MAIL).scores == pytest.approx(EXPECTED[name]["scores"])
    assert model.learned_labels(["Shedintza se mută mâine"]) == ["familie"]
    model.refit()
    assert model.info()["labels"] == EXPECTED[name]["labels"]
    assert model.classify(MAIL).label == "phishing"

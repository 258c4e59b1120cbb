import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import rotext

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
for name in ("ROTEXT_MODEL", "PYTHONUNBUFFERED"):
    os.environ.pop(name, None)


class Command:
    """Runs the real program in a folder of its own."""

    program = str(Path(sys.executable).with_name("rotext"))

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, input="", env=None):
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding=None if isinstance(input, bytes) else "utf-8",
            cwd=self.folder,
            env=os.environ | (env or {}),
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--format", "json", **options).stdout)

    def error(self, *arguments, status=1, **options):
        """The one line that a failure prints."""
        [line] = self(*arguments, status=status, **options).stderr.splitlines()
        return line


@pytest.fixture(scope="session", autouse=True)
def lexicon_is_built():
    """So that no test sees the note of the first run."""
    rotext.lemmatize("gata")


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)


@pytest.fixture(scope="session")
def mails():
    """The bundled corpus, labelled ham and spam."""
    return list(rotext.read("mail", labelled=True))


@pytest.fixture(scope="session")
def trained(mails, tmp_path_factory):
    """A model of the bundled corpus that tests must not change."""
    classifier = rotext.Classifier.train(mails)
    classifier.save(tmp_path_factory.mktemp("trained") / "mail.rotext")
    return classifier


@pytest.fixture
def model_file(trained, tmp_path):
    """A copy of `trained` to change."""
    trained.save(tmp_path / "mail.rotext")
    return tmp_path / "mail.rotext"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", report.longrepr[-1]
    return report

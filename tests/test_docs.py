"""Runs the manual's examples, each page in a folder with the files that they name."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
import xlsxwriter

import rotext
from rotext.cli.app import COMMANDS, make_app
from rotext.romanian import cache_folder

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("[dcm]*/*.md")])
# These need a server or the network. The tests of `delivery` and `sources` run them against one.
ELSEWHERE = re.compile("imaps://|rotext serve|--watch|laroseda")


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands_in(text):
    lines = re.findall(r"^ *(rotext .*)", text, re.M)
    return [line for line in lines if not ELSEWHERE.search(line)]


@pytest.fixture
def run(tmp_path, model_file, mails):
    (tmp_path / "corpora").symlink_to(ROOT / "corpora")
    shutil.copy(ROOT / "corpora/mail/ham/serviciu.mbox", tmp_path / "inbox.mbox")
    shutil.copy(ROOT / "corpora/mail/spam/reclame.mbox", tmp_path / "junk.mbox")
    for name in ("new", "missed", "private"):
        shutil.copy(ROOT / "corpora/premiu.eml", tmp_path / f"{name}.eml")
    for name in ("cur", "new", "tmp"):
        (tmp_path / "Maildir" / name).mkdir(parents=True)
    shutil.copy(tmp_path / "new.eml", tmp_path / "Maildir/new/1.example")
    with xlsxwriter.Workbook(tmp_path / "mesaje.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(
            [("Mesaj", "Etichetă"), *((m.text, m.label) for m in mails[::8])]
        ):
            sheet.write_row(number, 0, row)
    env = os.environ | {
        "HOME": str(tmp_path),
        "ROTEXT_CACHE": str(cache_folder()),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, (command, done.stderr)
        return done.stdout

    return run


@pytest.mark.parametrize("page", [p for p in PAGES if "```" in p.read_text()], ids=name_of)
def test_examples(page, run, tmp_path):
    for command in commands_in("\n".join(blocks(page, "sh"))):
        run("sh", "-c", command)
    for code in blocks(page, "python"):
        (tmp_path / "example.py").write_text(code if ">>>" not in code else f'"""\n{code}"""')
        output = run("python", *["-m", "doctest"] * (">>>" in code), "example.py")
        if "dask" in code:
            model = rotext.Classifier.load(tmp_path / "mail.rotext")
            alone = model.classify_many(
                rotext.read(tmp_path / "inbox.mbox", tmp_path / "junk.mbox")
            )
            assert [line.split(" ", 1)[1] for line in output.splitlines()] == [
                f"{verdict.label} {verdict.scores}" for verdict in alone
            ]


def test_the_examples_in_help(run, model_file):
    model_file.unlink()
    for name in COMMANDS:
        for command in commands_in(run("rotext", name, "--help")):
            run("sh", "-c", command)


def test_every_option_is_in_the_manual():
    documented = set(re.findall(r"--[\w-]+", "".join(page.read_text() for page in PAGES)))
    commands = typer.main.get_command(make_app()).commands.values()
    names = [[*p.opts, *p.secondary_opts] for command in commands for p in command.params]
    options = [aliases for aliases in names if aliases[0].startswith("--")]
    assert list(filter(documented.isdisjoint, options)) == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]

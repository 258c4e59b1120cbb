"""Every command at one size and at ten times that, to see that time and memory keep pace.

    python benchmarks/scale.py DATA

DATA is as for accuracy.py. The large inputs are its mails and texts with a share of their words
altered, so that few are alike and the vocabulary keeps growing. Needs Linux and 3 GB of disk.
"""

import csv
import json
import random
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from accounts import in_folders
from arguments import data_and_parts
from filters import mails_of
from peers import examples, print_table
from processes import ROTEXT, Run, run

import rotext
from rotext.sources import RawMail, load, scan

ALTERED_SHARE = 0.05
EXAMPLES_A_LABEL = 300
# Beside the inbox and the spam.
FOLDERS = 8
Timings = Iterator[tuple[str, Run]]


def altered(text: str, chance: random.Random) -> str:
    """Endings follow a power law, as new words do."""
    words = text.split(" ")
    for place in chance.sample(range(len(words)), 1 + int(ALTERED_SHARE * len(words))):
        if words[place].isalpha():
            words[place] += f"{int(chance.paretovariate(0.5)):x}"
    return " ".join(words)


def altered_mails(data: Path, count: int) -> Iterator[tuple[RawMail, bytes]]:
    chance = random.Random(count)
    originals = mails_of(data, "train", "test")
    chance.shuffle(originals)
    for number, item in enumerate(islice(cycle(originals), count)):
        head, _, body = item.raw.decode("latin-1").partition("\n\n")
        mail = f"Subject: {number}\n{head}\n\n{altered(body, chance)}\n"
        yield item, mail.replace("\nFrom ", "\n>From ").encode("latin-1")


def write_mailboxes(data: Path, folder: Path, count: int, folders: int = 0) -> Path:
    """An mbox for each label: ham and spam or, with `folders`, those of an account."""
    originals = mails_of(data, "train", "test")
    labelled = in_folders(list(map(load, originals)), folders) if folders else originals
    labels = {mail.id: mail.label for mail in labelled}
    folder.mkdir()
    with ExitStack() as stack:
        files = {
            label: stack.enter_context((folder / f"{label}.mbox").open("wb"))
            for label in set(labels.values())
        }
        for original, mail in altered_mails(data, count):
            files[labels[original.id]].write(b"From -\n" + mail + b"\n")
    return folder


def command(*arguments: object) -> Run:
    return run([*ROTEXT, *arguments])


def mails(data: Path, folder: Path, times: int) -> Timings:
    """10,000 mails"""
    boxes = write_mailboxes(data, folder / "boxes", 10_000 * times)
    model, one = ["--model", folder / "model"], folder / "one.eml"
    one.write_bytes(next(scan("mail")).raw)
    yield "`train`", command("train", boxes, *model)
    yield "`classify`", command("classify", boxes, *model)
    yield "`classify`, one mail", command("classify", one, *model)
    yield "`explain`, one mail", command("explain", one, *model)
    verdict = rotext.Classifier.load(model[1]).classify(one.read_bytes())
    wrong = "ham" if verdict.label == "spam" else "spam"
    yield "`learn`, one correction", command("learn", wrong, one, *model)
    yield "`forget`, one mail", command("forget", one, *model)
    yield "`refit`", command("refit", *model)
    yield "`export`", command("export", folder / "shared", *model)
    yield "`info`", command("info", *model)


def account(data: Path, folder: Path, times: int) -> Timings:
    """10,000 mails in ten folders"""
    boxes = write_mailboxes(data, folder / "boxes", 10_000 * times, FOLDERS)
    model = ["--model", folder / "model"]
    yield "`train`", command("train", boxes, *model)
    yield "`update`, with nothing new", command("update", boxes, *model)
    yield "`classify`", command("classify", boxes, *model)


def reports(data: Path, folder: Path, times: int) -> Timings:
    """1,000 mails"""
    boxes = write_mailboxes(data, folder / "boxes", 1000 * times)
    yield "`evaluate`", command("evaluate", boxes)
    yield "`evaluate --report`", command("evaluate", boxes, "--report", folder / "report.html")
    yield "`compare`", command("compare", boxes)
    yield "`lemmatize`", command("lemmatize", boxes, "--format", "jsonl")
    model, maildir = ["--model", folder / "model"], folder / "Maildir"
    command("train", boxes, *model)
    for name in ("cur", "new", "tmp"):
        (maildir / name).mkdir(parents=True)
    for number, (_, mail) in enumerate(altered_mails(data, 1000 * times)):
        (maildir / "new" / f"{number}.benchmark").write_bytes(mail)
    yield "`sort --apply`", command("sort", maildir, "--apply", *model)


def rows(data: Path, folder: Path, times: int) -> Timings:
    """15,000 short comments"""
    chance, model = random.Random(0), ["--model", folder / "model"]
    comments = cycle(zip(*examples(data, "ro-offense", "train"), strict=True))
    table, more, files = folder / "table.csv", folder / "more.csv", folder / "files"
    for path, count in ((table, 15_000 * times), (more, 1500 * times)):
        with path.open("w", newline="", encoding="utf-8") as file:
            lines = ((altered(text, chance), label) for text, label in islice(comments, count))
            csv.writer(file).writerows([("text", "label"), *lines])
    files.mkdir()
    for number, document in enumerate(rotext.read(table)):
        (files / f"{number}.txt").write_text(document.text, encoding="utf-8")
    yield "`train`", command("train", table, *model)
    yield "`classify`", command("classify", table, *model)
    yield "`classify --format csv`", command("classify", table, "--format", "csv", *model)
    yield "`classify`, a file each", command("classify", files, *model)
    yield "`lemmatize`", command("lemmatize", table)
    yield "`learn`, a tenth more", command("learn", "OTHER", more, *model)
    yield "`forget`, that tenth", command("forget", more, *model)


def labels(data: Path, folder: Path, times: int) -> Timings:
    """10 labels of 300 tweets"""
    chance, table, model = random.Random(0), folder / "rows.jsonl", ["--model", folder / "model"]
    tweets = islice(cycle(examples(data, "red", "train").texts), 10 * times * EXAMPLES_A_LABEL)
    with table.open("w") as file:
        for tweet in tweets:
            label = chance.randrange(10 * times)
            text = f"{altered(tweet, chance)} tema{label}x{chance.randrange(30)}"
            print(json.dumps({"text": text, "label": f"tema {label}"}), file=file)
    yield "`train`", command("train", table, *model)
    yield "`classify`", command("classify", table, *model)


def gigabyte(data: Path, folder: Path, times: int) -> Timings:
    """20,000 mails (0.1 GB)"""
    boxes, model = write_mailboxes(data, folder / "boxes", 20_000 * times), folder / "model"
    command("train", data / "spamassassin/train", "--model", model)
    yield "`classify`", command("classify", boxes, "--model", model)


def main() -> None:
    data, parts = data_and_parts(__doc__, mails, account, reports, rows, labels, gigabyte)
    for part in parts:
        cells: dict[str, list[str]] = {}
        for times in (1, 10):
            with TemporaryDirectory() as folder:
                for name, (seconds, megabytes) in part(data, Path(folder), times):
                    cells.setdefault(name, []).append(f"{seconds:.1f} s, {megabytes:,.0f} MB")
        table = [[name, *both] for name, both in cells.items()]
        print_table(["Command", part.__doc__, "Ten times that"], table)


if __name__ == "__main__":
    main()

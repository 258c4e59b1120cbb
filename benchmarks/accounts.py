"""Spam and filing in an account with folders, made up from the mail's lists and senders.

    python benchmarks/accounts.py DATA

DATA is as for accuracy.py.
"""

import random
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from arguments import data_and_parts
from filters import mails_of
from peers import print_table

from rotext import Classifier, Document
from rotext.sources import load

FOLDERS_AND_LEFT = [(0, 0), (4, 0), (4, 0.2), (23, 0), (23, 0.2)]
FOLDERS, OLDER_SHARE, BACKLOGS = 9, 0.8, (0, 0.05, 0.1, 0.2)
ROUNDS = 3


def in_folders(mails: list[Document], count: int) -> list[Document]:
    """Each of the largest lists and sending domains gets a folder, and other ham is Inbox."""

    def origin(mail: Document) -> str:
        kinds = ("list:", "from-domain:")
        return next((t for kind in kinds for t in mail.traits if t.startswith(kind)), "Inbox")

    folders = dict(Counter(origin(m) for m in mails if m.label == "ham").most_common(count))
    return [
        replace(mail, label=origin(mail) if origin(mail) in folders else "Inbox")
        if mail.label == "ham"
        else mail
        for mail in mails
    ]


def spam(data: Path) -> None:
    """A share of each folder's training mail, drawn at random, is left in the inbox."""
    train, test, rows = list(map(load, mails_of(data, "train"))), mails_of(data, "test"), []
    for count, share in FOLDERS_AND_LEFT:
        chance = random.Random(0)
        account = [
            replace(mail, label="Inbox")
            if mail.label != "spam" and chance.random() < share
            else mail
            for mail in in_folders(train, count)
        ]
        start = time.perf_counter()
        model = Classifier.train(account)
        training, scoring = time.perf_counter() - start, []
        for _ in range(ROUNDS):
            fresh, start = model.scoring_only(), time.perf_counter()
            flagged = [p.sure and p.label == "spam" for p in fresh.classify_many(test)]
            scoring.append(time.perf_counter() - start)
        lost, caught = (
            fmean(flag for flag, mail in zip(flagged, test, strict=True) if mail.label == label)
            for label in ("ham", "spam")
        )
        rows.append(
            [
                *(str(count), f"{share:.0%}", f"{lost:.2%}", f"{1 - caught:.1%}"),
                *(f"{training:.1f} s", f"{min(scoring):.1f} s"),
                f"{fresh.info()['bytes'] / 1e6:.0f} MB",
            ]
        )
    header = ["Folders", "Left in the inbox", "Ham lost", "Spam missed"]
    print_table([*header, "Training", "Classifying", "Scoring-only model"], rows)


def backlog(data: Path) -> None:
    """The newest of the training ham is still in the inbox."""
    mails = in_folders(list(map(load, mails_of(data, "train", "test"))), FOLDERS)
    junk = [mail for mail in mails if mail.label == "spam"]
    ham = sorted((mail for mail in mails if mail.label != "spam"), key=lambda mail: mail.date or 0)
    cut, rows = int(OLDER_SHARE * len(ham)), []
    for share in BACKLOGS:
        last_filed = int(cut * (1 - share))
        row = [f"{share:.0%}"]
        # Under any other name than Inbox, all of it is learned.
        for inbox in ("Inbox", "ham"):
            account = [
                replace(mail, label=inbox) if n >= last_filed or mail.label == "Inbox" else mail
                for n, mail in enumerate(ham[:cut])
            ]
            model = Classifier.train(account + junk)
            row += [filing(model, ham[last_filed:cut], inbox), filing(model, ham[cut:], inbox)]
        rows.append(row)
    header = ["Not yet filed", "That mail", "Later mail"]
    print_table([*header, "That mail, if learned", "Later mail, if learned"], rows)


def filing(model: Classifier, mails: list[Document], inbox: str) -> str:
    """The share of the folders' mail that gets to its folder, and the moves that are wrong."""
    if not mails:
        return ""
    moves = Counter(
        verdict.label == mail.label
        for verdict, mail in zip(model.classify_many(mails), mails, strict=True)
        if verdict.sure and verdict.label != inbox
    )
    return f"{moves[True] / sum(mail.label != 'Inbox' for mail in mails):.0%} / {moves[False]}"


def main() -> None:
    data, parts = data_and_parts(__doc__, spam, backlog)
    for part in parts:
        part(data)


if __name__ == "__main__":
    main()

"""The Bayes parts of other mail filters. Each learns some mails, then scores others from 0 to 1.

None has its other rules or its network tests, and each keeps its files in a folder of its own.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from processes import listening

from rotext.sources import RawMail, scan

LABELS = ("ham", "spam")
SPAMASSASSIN_RULES = (
    "10_default_prefs.cf",
    "20_aux_tlds.cf",
    "23_bayes.cf",
    "60_bayes_stopwords.cf",
)
# Its headers round the probability, which would tie most of the mails.
SPAMASSASSIN_SCORES = r"""
use Mail::SpamAssassin;
my $folder = shift;
my $filter = Mail::SpamAssassin->new({
    rules_filename => "$folder/rules", site_rules_filename => "$folder/site",
    userprefs_filename => "/dev/null", local_tests_only => 1, dont_copy_prefs => 1,
});
for my $path (@ARGV) {
    open my $file, "<", $path or die $!;
    my $status = $filter->check(my $mail = $filter->parse($file));
    print $status->{bayes_score} // 0.5, "\n";
    $_->finish for $status, $mail;
}
"""
RSPAMD_SETTINGS = """
options {
    filters = ""; disable_hyperscan = true; dns { nameserver = "127.0.0.1"; }
    url_tld = "$SHAREDIR/effective_tld_names.dat"; words_decay = 600;
    classify_headers = ["User-Agent", "X-Mailer", "Content-Type", "X-MimeOLE"];
}
logging { type = "console"; level = "error"; }
actions { reject = 15; }
group "statistics" { symbols { BAYES_SPAM { weight = 1; } BAYES_HAM { weight = -1; } } }
classifier "bayes" {
    tokenizer { name = "osb"; } backend = "sqlite3"; min_tokens = 11; min_learns = 200;
    cache { path = "$DBDIR/learned"; }
    statfile { symbol = "BAYES_HAM"; spam = false; path = "$DBDIR/ham.db"; }
    statfile { symbol = "BAYES_SPAM"; spam = true; path = "$DBDIR/spam.db"; }
}
worker "controller" { bind_socket = "$DBDIR/socket mode=0600"; }
"""

Mails = Sequence[RawMail]


class Filter(NamedTuple):
    name: str
    scores: Callable[[Path, Mails, Mails], list[float]]
    spam_from: float
    """The score from which it says spam by default."""


def mails_of(data: Path, *parts: str) -> list[RawMail]:
    return [item for part in parts for item in scan(data / "spamassassin" / part)]


def as_mbox(mails: Iterable[RawMail]) -> bytes:
    return b"".join(
        b"From -\n" + mail.raw.replace(b"\nFrom ", b"\n>From ") + b"\n" for mail in mails
    )


def as_files(folder: Path, mails: Iterable[RawMail]) -> list[Path]:
    folder.mkdir()
    paths = []
    for number, mail in enumerate(mails):
        paths.append(folder / str(number))
        paths[-1].write_bytes(mail.raw)
    return paths


def labelled(label: str, mails: Mails) -> list[RawMail]:
    return [mail for mail in mails if mail.label == label]


class Bogofilter:
    def __init__(self, folder: Path, mails: Mails = ()) -> None:
        self.command = ["bogofilter", "--no-config-file", "-d", str(folder)]
        self.learn(mails)

    def learn(self, mails: Mails) -> None:
        for label, flag in zip(LABELS, ("-n", "-s"), strict=True):
            if mbox := as_mbox(labelled(label, mails)):
                subprocess.run([*self.command, "-M", flag], input=mbox, check=True)

    def scores(self, mails: Mails) -> list[float]:
        """Its exit code is the verdict, so failure shows as missing scores."""
        command = [*self.command, "-M", "-TT"]
        done = subprocess.run(command, input=as_mbox(mails), capture_output=True)
        return list(map(float, done.stdout.split()))


def bogofilter(folder: Path, train: Mails, test: Mails) -> list[float]:
    return Bogofilter(folder, train).scores(test)


def spamprobe(folder: Path, train: Mails, test: Mails) -> list[float]:
    command = ["spamprobe", "-d", folder, "-M"]
    for label, verb in zip(LABELS, ("good", "spam"), strict=True):
        files = as_files(folder / label, labelled(label, train))
        subprocess.run([*command, verb, *files], check=True)
    lines = subprocess.check_output([*command, "score", *as_files(folder / "test", test)])
    return [float(line.split()[1]) for line in lines.splitlines()]


def trained_spamassassin(folder: Path, train: Mails) -> list[str]:
    """Returns the options with which its programs find what it learned. They learn no more."""
    for name in ("rules", "site", "bayes"):
        (folder / name).mkdir()
    for name in SPAMASSASSIN_RULES:
        shutil.copy(Path("/usr/share/spamassassin", name), folder / "rules")
    (folder / "site/plugins.pre").write_text(
        "".join(f"loadplugin Mail::SpamAssassin::Plugin::{p}\n" for p in ("Check", "Bayes"))
    )
    (folder / "site/local.cf").write_text(
        f"bayes_path {folder}/bayes/bayes\nbayes_file_mode 0777\n"
        "bayes_auto_learn 0\nbayes_auto_expire 0\ndns_available no\nreport_safe 0\n"
    )
    options = ["--local", f"--configpath={folder}/rules", f"--siteconfigpath={folder}/site"]
    for label in LABELS:
        as_files(folder / label, labelled(label, train))
        learn = ["sa-learn", *options, f"--prefspath={os.devnull}", f"--{label}", folder / label]
        subprocess.run(learn, check=True, capture_output=True)
    return options


def spamassassin(folder: Path, train: Mails, test: Mails) -> list[float]:
    trained_spamassassin(folder, train)
    command = ["perl", "-e", SPAMASSASSIN_SCORES, folder, *as_files(folder / "test", test)]
    return list(map(float, subprocess.check_output(command).split()))


def rspamd(folder: Path, train: Mails, test: Mails) -> list[float]:
    (folder / "settings").write_text(RSPAMD_SETTINGS)
    server = [
        "rspamd",
        "--no-fork",
        "--insecure",
        "-c",
        folder / "settings",
        f"--var=DBDIR={folder}",
    ]
    client = ["rspamc", "-h", folder / "socket", "--max-requests=1", "--compact"]
    with listening(server, folder / "socket"):
        for label in LABELS:
            files = as_files(folder / label, labelled(label, train))
            # It fails on the mails that it finds too short, or has seen.
            subprocess.run([*client, f"learn_{label}", *files], capture_output=True)
        answers = subprocess.check_output([*client, *as_files(folder / "test", test)])
    return [(1 + json.loads(answer)["score"]) / 2 for answer in answers.splitlines() if answer]


BOGOFILTER = Filter("bogofilter", bogofilter, 0.99)
EVERY_FILTER = (
    Filter("Rspamd", rspamd, 0.501),
    Filter("SpamProbe", spamprobe, 0.6),
    Filter("SpamAssassin", spamassassin, 0.99),
    BOGOFILTER,
)

"""A load test of `rotext serve`, and for speed.py its race with SpamAssassin's spamd.

    python benchmarks/spamd.py DATA

DATA holds `spamassassin/train` and `spamassassin/test`. Needs Linux, and Debian's spamc and spamd.
"""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from filters import LABELS, labelled, mails_of, trained_spamassassin
from processes import ROTEXT, family, listening, memory
from scale import altered_mails

from rotext.delivery.headers import stamp
from rotext.sources import RawMail

TIMED_MAILS = 500
# Bayes needs 200 of each label. A small database can only make spamd quicker.
PEER_EXAMPLES = 300
# What a verdict looks like, and how many mails must get one. Bayes declines the shortest.
PROOFS = {"rotext": (b"X-Rotext-Label: ", 1), "spamd": (b"tests=BAYES_", 0.9)}
CLIENTS = 100
LOAD_MAILS = 20_000
LOAD_STAGES = 10


class Measured(NamedTuple):
    seconds: float
    """Mean wall time of one `spamc` process that sends a mail and gets it back with its verdict."""
    peak_bytes: int
    """The most that the server's processes held together, shared pages counted once."""
    server_seconds: float
    """The server's own CPU time for one mail."""


class Running(NamedTuple):
    socket: Path
    pid: int

    def spamc(self, mail: bytes, *options: str) -> bytes:
        command = ["spamc", "-F", os.devnull, "-x", "-s", "50000000", "-U", str(self.socket)]
        return subprocess.check_output([*command, *options], input=mail)

    def timed(self, mail: bytes, *options: str) -> tuple[float, bytes]:
        start = time.perf_counter()
        answer = self.spamc(mail, *options)
        return time.perf_counter() - start, answer

    def cpu_seconds(self) -> float:
        """With that of children that have ended, as spamd's do after 200 mails."""
        fields = (text.rpartition(")")[2].split()[11:15] for text in family(self.pid, "stat"))
        return sum(map(int, chain.from_iterable(fields))) / os.sysconf("SC_CLK_TCK")


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)  # spamd will not work as root.
        yield Path(name)


@contextmanager
def serving(command: list[str], address: Path) -> Iterator[Running]:
    with listening(command, address) as pid:
        server = Running(address, pid)
        server.spamc(b"Subject: first\n\nThe server has finished starting.\n")
        yield server


@contextmanager
def rotext_server(data: Path) -> Iterator[Running]:
    with scratch() as folder:
        model, address = ["--model", str(folder / "model")], folder / "socket"
        train = [*ROTEXT, "train", str(data / "spamassassin" / "train"), *model]
        subprocess.run(train, check=True, capture_output=True)
        with serving([*ROTEXT, "serve", *model, "--listen", str(address)], address) as server:
            yield server


@contextmanager
def spamassassin_server(data: Path) -> Iterator[Running]:
    examples = mails_of(data, "train")
    chosen = [mail for label in LABELS for mail in labelled(label, examples)[:PEER_EXAMPLES]]
    with scratch() as folder:
        options = trained_spamassassin(folder, chosen)
        if os.geteuid() == 0:
            shutil.chown(folder / "bayes", "nobody")
            options.append("--username=nobody")
        program = shutil.which("spamd") or "/usr/sbin/spamd"
        address = folder / "socket"
        options += ["--nouser-config", "--syslog=stderr", f"--socketpath={address}"]
        with serving([program, *options], address) as server:
            yield server


def through_spamc(data: Path) -> dict[str, dict[str, Measured]]:
    """By stage, for `rotext` and `spamd`. They take turns at each mail, and see it once."""
    mails = mails_of(data, "test")
    step = max(3, len(mails) // TIMED_MAILS)
    between = [mail for number, mail in enumerate(mails) if number % step > 1]
    with rotext_server(data) as ours, spamassassin_server(data) as theirs:
        servers = {"rotext": ours, "spamd": theirs}
        first = race(servers, mails[::step])
        race(servers, between)
        return {"just started": first, "after other mail": race(servers, mails[1::step])}


def race(servers: dict[str, Running], mails: list[RawMail]) -> dict[str, Measured]:
    cpu_before = {name: server.cpu_seconds() for name, server in servers.items()}
    answers: dict[str, list[tuple[float, bytes]]] = {name: [] for name in servers}
    peaks = dict.fromkeys(servers, 0)
    for number, mail in enumerate(mails, start=1):
        for name, server in servers.items():
            answers[name].append(server.timed(mail.raw))
            if number % 50 == 0 or number == len(mails):
                peaks[name] = max(peaks[name], memory(server.pid))
    for name, (proof, share) in PROOFS.items():
        if fmean(proof in answer for _, answer in answers[name]) < share:
            raise RuntimeError(f"{name} classified too few of the mails")
    return {
        name: Measured(
            fmean(seconds for seconds, _ in answers[name]),
            peaks[name],
            (server.cpu_seconds() - cpu_before[name]) / len(mails),
        )
        for name, server in servers.items()
    }


def comes_back_whole(server: Running, mail: bytes) -> bool:
    with suppress(OSError), socket.socket(socket.AF_UNIX) as client, client.makefile("rb") as reply:
        client.connect(str(server.socket))
        client.sendall(b"PROCESS SPAMC/1.5\r\nContent-length: %d\r\n\r\n%b" % (len(mail), mail))
        answer = reply.read().partition(b"\r\n\r\n")[2]
        return b"X-Rotext-Label: " in answer and stamp(answer, {}) == stamp(mail, {})
    return False


def print_load(data: Path) -> None:
    mails = iter([mail for _, mail in altered_mails(data, LOAD_MAILS)])
    stage = LOAD_MAILS // LOAD_STAGES
    print(f"| Mails, {CLIENTS} clients | Errors | Mails a second | MB |\n|---|---|---|---|")
    errors = 0
    with rotext_server(data) as server, ThreadPoolExecutor(CLIENTS) as clients:
        for done in range(stage, LOAD_MAILS + 1, stage):
            start = time.perf_counter()
            whole = clients.map(lambda mail: comes_back_whole(server, mail), islice(mails, stage))
            errors += stage - sum(whole)
            speed = stage / (time.perf_counter() - start)
            print(f"| {done:,} | {errors} | {speed:.0f} | {memory(server.pid) / 1e6:.0f} |")
    if errors:
        sys.exit(f"{errors} mails did not come back whole")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    print_load(parser.parse_args().data)


if __name__ == "__main__":
    main()

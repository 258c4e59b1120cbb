"""Runs a program or a server, and measures its wall time and its processes' memory."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

ROTEXT = [sys.executable, "-m", "rotext"]
SAMPLING_SECONDS = 0.02
STARTING_SECONDS = 120


class Run(NamedTuple):
    seconds: float
    megabytes: float


def family(pid: int, name: str) -> Iterator[str]:
    """That file of /proc, for a process and all its descendants."""
    with suppress(FileNotFoundError, ProcessLookupError):
        yield Path(f"/proc/{pid}/{name}").read_text()
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            yield from family(int(child), name)


def memory(pid: int) -> int:
    """The bytes that a process and its descendants hold, shared pages counted once."""
    found = (text.partition("\nPss:")[2].split() for text in family(pid, "smaps_rollup"))
    return 1024 * sum(int(words[0]) for words in found if words)


def run(command: Sequence[object], watch_memory: bool = True) -> Run:
    """Watching memory takes some time from the program, so close races do without it."""
    peak = 0
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )

    def watch() -> None:
        nonlocal peak
        while watch_memory and process.returncode is None:
            peak = max(peak, memory(process.pid))
            time.sleep(SAMPLING_SECONDS + (time.perf_counter() - start) / 100)

    threading.Thread(target=watch, daemon=True).start()
    _, notes = process.communicate()
    if process.returncode:
        raise RuntimeError(f"{command} failed: {notes.decode()}")
    return Run(time.perf_counter() - start, peak / 1e6)


@contextmanager
def listening(command: Sequence[object], address: Path) -> Iterator[int]:
    """Runs a server, and gives its process id once its socket is there."""
    log, words = address.with_suffix(".log"), list(map(str, command))
    with log.open("wb") as file, subprocess.Popen(words, stderr=file) as process:
        try:
            deadline = time.monotonic() + STARTING_SECONDS
            while not address.exists():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start: {log.read_text()}")
                time.sleep(0.1)
            yield process.pid
        finally:
            process.terminate()

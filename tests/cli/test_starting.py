"""A command does the same whether or not a child checks its arguments."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux starts a child")

MAIL = b"From: ana@example.ro\nSubject: Premiu\n\nAti castigat un premiu!\n"
TWO_CORES = "os.process_cpu_count = lambda: 2"
ONE_CORE = "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
MISHAPS = {
    "none": "",
    "children are reaped unasked": "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
    "the child dies": "os.register_at_fork(after_in_child=lambda: os.kill(os.getpid(), 9))",
    "no fork": "os.fork = lambda: os.close(-1)",
}


def run(preparation, *arguments, afterwards=""):
    script = ["import atexit, os, signal, sys", "from rotext.cli import main", preparation]
    script += [f"atexit.register(lambda: {afterwards or None})", "main()"]
    command = [sys.executable, "-c", "\n".join(script), *map(os.fspath, arguments)]
    done = subprocess.run(command, input=MAIL, capture_output=True)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("classify -f JSONL --min-precision 90%", 0),
        ("classify --workers 0", 2),
        ("classify missing.eml", 1),
        ("filter", 0),
        ("filter --wrong", 0),
    ],
)
def test_two_cores_give_what_one_does(model_file, call, status, mishap):
    arguments = *call.split(), "--model", model_file
    expected = run(ONE_CORE, *arguments)
    assert expected[0] == status
    assert run(f"{TWO_CORES}\n{MISHAPS[mishap]}", *arguments) == expected


@pytest.mark.parametrize(("cores", "is_imported"), [(ONE_CORE, b"True"), (TWO_CORES, b"False")])
def test_the_child_spares_its_parent_pydantic(cores, is_imported):
    _, output, _ = run(cores, "classify", afterwards="print('pydantic' in sys.modules)")
    assert output.split()[-1] == is_imported

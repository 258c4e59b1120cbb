"""One self-contained HTML page about an evaluation or a comparison."""

import errno
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rotext.errors import InputError
from rotext.evaluation.experiment import Experiment
from rotext.evaluation.outcome import Outcome
from rotext.evaluation.results import Comparison, Evaluation
from rotext.paths import from_home

_MARK = b'<meta name="generator" content="rotext">'


class Report:
    """A place for the page, checked before the long work starts."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._name = os.fspath(path)
        self._path = Path(os.path.realpath(from_home(path)))
        with self._explained():
            self._check()
            tempfile.TemporaryFile(dir=self._path.parent).close()

    def write(
        self,
        experiment: Experiment,
        result: Evaluation,
        outcome: Outcome,
        workers: int,
        comparison: Comparison | None = None,
    ) -> None:
        """The page quotes mail, so only its owner may read it. It appears whole or not at all."""
        from rotext.evaluation.report.page import render

        page = render(experiment, result, outcome, workers, comparison)
        with self._explained():
            handle, name = tempfile.mkstemp(".tmp", ".rotext.", self._path.parent)
            try:
                with os.fdopen(handle, "wb") as draft:
                    draft.write(page.encode(errors="replace"))
                self._check()
                Path(name).replace(self._path)
            finally:
                Path(name).unlink(missing_ok=True)

    def _check(self) -> None:
        """Replacing nothing but a report keeps every input and model safe, by whatever name."""
        try:
            mode = self._path.stat().st_mode
        except FileNotFoundError:
            return
        if not (stat.S_ISREG(mode) and self._is_report()):
            raise InputError(
                f"{self._name} already exists and is not a rotext report; "
                "give the report another name"
            )
        if not os.access(self._path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    def _is_report(self) -> bool:
        with self._path.open("rb") as file:
            start = file.read(200)
        return _MARK in start if start else self._path.suffix == ".html"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"the report {self._name} cannot be written ({error.strerror}); "
                "give a name in a folder that exists and can be written to"
            ) from error

"""Speed and peak memory, each beside its peer in the same run.

    python benchmarks/speed.py DATA

DATA is as for accuracy.py. Needs Linux, the `benchmark` extra, bogofilter, spamc and spamd.
"""

import compileall
import os
import sys
import sysconfig
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import peers
from arguments import data_and_parts
from filters import Bogofilter, mails_of
from lemmas import spacy_lookup
from peers import examples, print_table
from processes import ROTEXT, run
from spamd import through_spamc

import rotext
from rotext.romanian import Lemmatizer
from rotext.romanian.cache import open_lexicon
from rotext.sources import scan

ROUNDS = 3
# One stall is much of a short run.
SHORT_ROUNDS = 10
HERE = Path(__file__).parent
Row = list[str]


def race(
    work: str, ours: Sequence[object], theirs: dict[str, Sequence[object]], times: int = ROUNDS
) -> Iterator[Row]:
    """Whole processes, in turns, so that a busy spell slows all. The best round counts."""
    commands = {"rotext": ours, **theirs}
    rounds = [{k: run(c, False).seconds for k, c in commands.items()} for _ in range(times)]
    best = {name: min(seconds[name] for seconds in rounds) for name in commands}
    shown = {name: f"{best[name]:.2f} s, {run(c).megabytes:.0f} MB" for name, c in commands.items()}
    for peer in theirs:
        yield [work, peer, shown[peer], shown["rotext"], f"{best[peer] / best['rotext']:.1f}"]


def throughput(
    work: str, data: Path, makers: dict[str, Callable[[], Callable[[list[str]], object]]]
) -> Iterator[Row]:
    """Inside this process. The stages differ in how many of the words were met before."""
    train, test = (examples(data, "moroco", part).texts for part in ("train", "test"))
    megabytes = sum(len(text.encode()) for text in test) / 1e6
    stages = {"first 2 MB": [], "after 8 MB of other text": train, "the same text again": test}
    for stage, earlier in stages.items():
        best = dict.fromkeys(makers, 0.0)
        for _ in range(ROUNDS):
            for name, make in makers.items():
                process = make()
                process(["Încălzire", *earlier])
                start = time.perf_counter()
                process(test)
                best[name] = max(best[name], megabytes / (time.perf_counter() - start))
        ours = best.pop("rotext")
        for peer, speed in best.items():
            yield [
                f"{work}, {stage}",
                peer,
                f"{speed:.1f} MB/s",
                f"{ours:.1f} MB/s",
                f"{ours / speed:.1f}",
            ]


def mail_model(data: Path, folder: Path) -> Path:
    if not (model := folder / "mail.rotext").exists():
        rotext.Classifier.train(data / "spamassassin/train").save(model)
    return model


def mbox(data: Path, folder: Path) -> Iterator[Row]:
    everything = folder / "all.mbox"
    everything.write_bytes(b"".join(map(Path.read_bytes, data.glob("spamassassin/*/*.mbox"))))
    peer = Bogofilter(folder, mails_of(data, "train"))
    yield from race(
        "Classify an mbox",
        [*ROTEXT, "classify", everything, "--model", mail_model(data, folder)],
        {"bogofilter": [*peer.command, "-e", "-M", "-TT", "-I", everything]},
    )


def text(data: Path, folder: Path) -> Iterator[Row]:
    train = examples(data, "moroco", "train")
    rotext.Classifier.train(zip(*train, strict=True)).save(folder / "news.rotext")
    bayes, fasttext = peers.naive_bayes(train), peers.fasttext(train)

    def ours() -> Callable[[list[str]], object]:
        model = rotext.Classifier.load(folder / "news.rotext")
        return lambda texts: list(model.classify_many(texts))

    makers = {
        "rotext": ours,
        "scikit-learn, naive Bayes": lambda: bayes,
        "fastText": lambda: fasttext,
    }
    yield from throughput("Classify text", data, makers)


def train(data: Path, folder: Path) -> Iterator[Row]:
    def peer(name: str, options: str = "") -> list[object]:
        setup = f"import sys, pathlib; sys.path.append({str(HERE)!r}); import peers"
        moroco = "peers.examples(pathlib.Path(sys.argv[1]), 'moroco', 'train')"
        return [sys.executable, "-c", f"{setup}; peers.{name}({moroco}, {options})", data]

    yield from race(
        "Train on moroco",
        [*ROTEXT, "train", data / "moroco/train.jsonl", "--model", folder / "new", "--force"],
        {
            "scikit-learn, TF-IDF and SVM": peer("tfidf_svm"),
            "fastText": peer("fasttext", f"threads={os.process_cpu_count()}"),
        },
    )


def lemmatize(data: Path, folder: Path) -> Iterator[Row]:
    def each(function: Callable[[str], object]) -> Callable[[list[str]], object]:
        return lambda texts: deque(map(function, texts), maxlen=0)

    def lookup() -> Callable[[str], object]:
        nlp = spacy_lookup()
        return lambda text: [(token.text, token.lemma_) for token in nlp(text)]

    makers = {
        "rotext": lambda: each(Lemmatizer(open_lexicon()).lemmatize),
        "spaCy lookup": lambda: each(lookup()),
    }
    yield from throughput("Lemmatise", data, makers)


def start(data: Path, folder: Path) -> Iterator[Row]:
    (folder / "one.eml").write_bytes(next(scan("mail")).raw)
    lookup = (
        "import spacy; nlp = spacy.blank('ro'); "
        "nlp.add_pipe('lemmatizer', config={'mode': 'lookup'}); nlp.initialize()"
    )
    yield from race(
        "One mail, a new process",
        [*ROTEXT, "classify", folder / "one.eml", "--model", mail_model(data, folder)],
        {"Loading spaCy's lookup": [sys.executable, "-c", lookup]},
        SHORT_ROUNDS,
    )


def spamc(data: Path, folder: Path) -> Iterator[Row]:
    for stage, found in through_spamc(data).items():
        for work, field in (("wall time", "seconds"), ("server's CPU", "server_seconds")):
            times = {name: getattr(found[name], field) for name in ("spamd", "rotext")}
            cells = (
                f"{1000 * seconds:.1f} ms, {found[name].peak_bytes / 1e6:.0f} MB"
                for name, seconds in times.items()
            )
            ratio = times["spamd"] / times["rotext"]
            yield [f"One mail through spamc, {stage}, {work}", "spamd", *cells, f"{ratio:.1f}"]


def main() -> None:
    data, parts = data_and_parts(__doc__, mbox, text, train, lemmatize, start, spamc)
    for code in (Path(rotext.__file__).parent, sysconfig.get_path("purelib")):
        compileall.compile_dir(code, quiet=2)
    with TemporaryDirectory() as folder:
        rows = [row for part in parts for row in part(data, Path(folder))]
    print_table(["Work", "Peer", "Peer's", "rotext's", "Times as fast"], rows)


if __name__ == "__main__":
    main()

import json
import os
import shutil
import stat
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from selectolax.lexbor import LexborHTMLParser

import rotext
from rotext import Document, InputError

MARKUP = '</blockquote><script>document.title="ran"</script><img src="/pixel.png"> {{ 7*7 }} &amp;'
MARKED_LABEL = '"><b>ofertă</b>'
# Chromium runs this beside the report, which it holds in a frame, and we read what it wrote.
PROBE = """<iframe src="report.html" width="WIDTH" height="800"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
  document.querySelector("pre").textContent = JSON.stringify({
    title: page.title,
    text: page.body.innerText,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    lines: all("polyline").map(line => line.getTotalLength()),
    colours: all("blockquote mark").map(mark => getComputedStyle(mark).backgroundColor),
  });
};
</script>"""


def parsed(path):
    return LexborHTMLParser(path.read_text(encoding="utf-8"))


def texts(page, selector):
    return [node.text(strip=True) for node in page.css(selector)]


@pytest.fixture(scope="module")
def marked_up(topics, tmp_path_factory):
    """A report whose texts, labels and ids hold markup, as mail does. One mistake is certain."""
    data = [(text, MARKED_LABEL if label == "bani" else label) for text, label in topics]
    mistake = Document(f"meci gol, stadion!\n{MARKUP} \ud800 {'a' * 300}", MARKED_LABEL, MARKUP)
    path = tmp_path_factory.mktemp("report") / "report.html"
    return path, rotext.evaluate(data, test=[*data[::16], mistake], report=path)


def test_the_page_shows_the_result(marked_up):
    path, result = marked_up
    page = parsed(path)
    assert texts(page, "h1") == [result.summary]
    cells = [str(count) for row in result.confusion.values() for count in row.values()]
    assert texts(page, ".matrix tbody td") == cells
    assert texts(page, "#precision-recall li") == list(result.labels)
    assert texts(page, ".learning li") == ["lemma", "raw"]
    assert page.css("#calibration circle")
    assert "10 of 11 test examples are also in" in texts(page, ".warning")[0]


def test_strongest_words_gather_their_forms(marked_up):
    rows = [texts(row, "bdi") for row in parsed(marked_up[0]).css(".words tr")]
    assert {"factura", "facturile"} == set(dict(rows)["factură"].split(", "))


def test_a_mistake_is_quoted_as_text_and_coloured(marked_up):
    page = parsed(marked_up[0])
    [quote] = [quote for quote in page.css("blockquote") if MARKUP in quote.text()]
    assert quote.text().startswith(f"meci gol, stadion!\n{MARKUP}")
    assert {"meci", "gol", "stadion"} <= set(texts(quote, "mark.wrong"))
    assert not page.css("script, img, link, a, [src], [href], main b")
    assert "default-src 'none'" in page.css_first("meta[http-equiv]").attributes["content"]


@pytest.mark.parametrize("width", [1200, 380])
def test_chromium_draws_it_and_loads_nothing_else(marked_up, tmp_path, width):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    shutil.copy(marked_up[0], tmp_path)
    (tmp_path / "probe.html").write_text(PROBE.replace("WIDTH", str(width)))
    requested = set()

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requested.add(self.path)

    command = [
        chromium,
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
        f"--user-data-dir={tmp_path / 'profile'}",
        "--dump-dom",
    ]
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/probe.html"
        done = subprocess.run([*command, address], capture_output=True, timeout=120)
        server.shutdown()
    seen = json.loads(LexborHTMLParser(done.stdout).css_first("pre").text())
    assert requested - {"/favicon.ico"} == {"/probe.html", "/report.html"}
    assert (seen["title"], seen["overflow"]) == ("rotext evaluation", 0)
    assert MARKUP in seen["text"]
    assert len(seen["lines"]) == 6
    assert min(seen["lines"][:3] + seen["lines"][-2:]) > 300
    assert len(set(seen["colours"])) > 1


def test_a_comparison_has_its_rows_and_sentences(topics, tmp_path):
    tests = [*topics[1::2], ("meci gol", "bani")]
    result = rotext.compare(topics[::2], test=tests, analyzer="lemma", report=tmp_path / "r.html")
    page = parsed(tmp_path / "r.html")
    assert texts(page, ".verdict") == list(result.summary.values())
    assert len(page.css("#comparison tbody tr")) == len(result.rows) == 7
    assert len(page.css(".learning")) == 2
    assert page.css("#mistakes article")


def test_a_model_is_reported_on_a_single_example(trained, mails, tmp_path):
    rotext.evaluate(mails[:1], model=trained, report=tmp_path / "r.html")
    text = parsed(tmp_path / "r.html").body.text()
    assert "too few distinct examples" in text
    assert "There were none" in text


def test_many_labels_keep_the_page_small(tmp_path):
    data = [(f"tema{label} text{n}", f"l{label}") for label in range(100) for n in range(2)]
    rotext.evaluate(data, folds=2, method="classic", report=tmp_path / "r.html")
    page = parsed(tmp_path / "r.html")
    assert len(page.css("#labels tbody tr")) == 100
    assert len(page.css(".matrix tbody tr")) == 14


def test_a_report_is_private_and_replaces_an_earlier_one(marked_up, topics, tmp_path):
    path = tmp_path / "r.html"
    shutil.copy(marked_up[0], path)
    path.chmod(0o644)
    result = rotext.evaluate(topics, method="classic", report=path)
    assert texts(parsed(path), "h1") == [result.summary]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["mail.rotext", "data.html", "link.html", "Junk", "."])
def test_nothing_else_is_replaced(model_file, tmp_path, name):
    (tmp_path / "data.html").write_text("<p>un mesaj")
    (tmp_path / "link.html").symlink_to(model_file)
    (tmp_path / "Junk").touch()
    with pytest.raises(InputError, match="is not a rotext report"):
        rotext.evaluate("no such data", report=tmp_path / name)


@pytest.mark.parametrize("name", ["missing/r.html", "r" * 300])
def test_an_unwritable_place_fails_before_the_work(tmp_path, name):
    with pytest.raises(InputError, match="cannot be written"):
        rotext.compare("no such data", report=tmp_path / name)

import pytest

from rotext.sources.html.page import render
from rotext.sources.html.stretches import parse_stretches


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("fac<b>tu</b><!-- x --><made-up>r</made-up><wbr>&#259;", "factură"),
        ("a<p>b</p>c<br>d<hr>e<ul><li>f<li>g</ul>", "a b c d e f g"),
        ("<table><tr><td>a<td>b<table><tr><td>c</table>d</table>", "a b c d"),
        ('a<span style="display:block">b</span>c', "a b c"),
        ('<p style="display:flex"><b>a</b><b>b</b>c</p>', "a b c"),
        ('a<b style="float:right">b</b>', "a b"),
        ('<a style="padding:0 12px">a</a><a style="margin-left:1em">b</a>c', "a b c"),
        ('a<b style="padding:9px 1px;margin:0 auto">b</b>', "ab"),
        ("a<img src=x>b<img src=x width=1>c<img src=x style=display:none>d", "a bcd"),
        ("<title>t</title><style>p{}</style><script>s</script>a<template>t</template>", "a"),
        ("<!--[if mso]>b<![endif]--><!--[if !mso]><!-->a<!--<![endif]-->", "a"),
        ("a <!--never closed> b", "a b"),
        ("<head><title/><STYLE type='text/css' /><script src='/'/></head>a<iframe/> b", "a b"),
        ("<head><title>t</head><body>a", "a"),
        ("<title>t/</title><script src='/'>s</script>a", "a"),
        ("<frameset><frame src=x><noframes><p>a</noframes></frameset>", "a"),
        ("<del>199<sup>99</sup></del><b>149</b> m<sup>2</sup> a<s>1</s>b", "199 99 149 m2 a1b"),
        ("Factur&Auml;&#131; &Egrave;&#153;i", "Factură și"),
        ("<div>" * 5000 + "a", "a"),
        ("", ""),
    ],
    ids=lambda value: value[:30],
)
def test_words_break_where_the_page_breaks_them(markup, words):
    assert render(markup).text.split() == words.split()


@pytest.mark.parametrize(
    "markup",
    [
        '<div style="DISPLAY : None !important"><p style="display:block">x</p></div>',
        "<p hidden>x</p>",
        '<p style="visibility:hidden">x</p>',
        '<p style="opacity:0.0">x</p>',
        '<p style="font-size:0px"><b style="font-size:2em">x</b></p>',
        '<p style="font:1px/1px Arial">x</p>',
        '<p style="max-height:0;overflow:hidden">x</p>',
        '<p style="max-height:0;overflow-y:hidden">x</p>',
        '<style media="screen, print">.a{display:none}</style><p class=a>x</p>',
        '<style>.a{background:red}</style><p class=a style="background:none;color:#fff">x</p>',
        '<p style="position:absolute;left:-9999px">x</p>',
        '<p style="color:transparent">x</p>',
        '<style>p:hover{opacity:.8}</style><p style="opacity:0">x</p>',
        '<style>.a{max-height:0;overflow:hidden}</style><p class=a style="max-height:0">x</p>',
        '<style>@media screen{p{width:100%}}</style><p style="opacity:0;height:9px">x</p>',
        '<font color="#FEFEFE">x</font>',
        "<style>::selection{background:#ccf}</style><font color=white>x</font>",
        '<p style="color:hsl(0, 0%, 100%)">x</p>',
        '<p style="color:rgb(100%,100%,100%)">x</p>',
        "<style>@media only screen{.b{color:red} .a{display:none}}</style><p class=a>x</p>",
        '<table bgcolor=black><tr><td><p style="color:rgb(0, 0, 0)">x</table>',
        '<style>/* a */ .a, .b { display: none }</style><p class="c b">x</p>',
        "<style>#a{font-size:0} p{font-size:9px}</style><p id=a>x</p>",
        '<style>.a{display:none!important}</style><p class=a style="display:block">x</p>',
    ],
)
def test_hidden_text_is_set_apart(markup):
    page = render(f"<p>seen</p>{markup}")
    assert (page.text, page.hidden) == ("seen", ["x"])


@pytest.mark.parametrize(
    "markup",
    [
        '<div style="font-size:0"> <p style="font-size:14px">x</p> </div>',
        '<div style="font-size:0"><font size=2>x</font></div>',
        '<style>.w p{font-size:1rem}</style><div class=w style="font-size:0"><p>x</p></div>',
        '<div style="visibility:hidden"><p style="visibility:visible">x</p></div>',
        '<p style="height:0;line-height:0">x</p>',
        '<div style="background:#036"><p style="color:white">x</p></div>',
        '<div style="background:url(a.png) #fff"><p style="color:white">x</p></div>',
        "<body background=a.png bgcolor=white text=white>x",
        "<font color=white><a href=a>x</a></font>",
        "<style>.h td{background:navy}</style><table class=h><td><font color=white>x</table>",
        "<style>@media (max-width:9px){.a{display:none} p{display:none}}</style><p class=a>x",
        "<style>.a{background:#06c}.b{background:transparent;color:#06c}</style><a class='a b'>x",
        '<style>a{color:#fff}</style><a href=a style="color:inherit">x</a>',
        '<table><td background=a.png style="background-color:#fff;color:#fff">x</table>',
        "<style>:root{background:#111} body{color:#fff}</style><p>x",
        "<style>tr:nth-child(2n+1){background:navy}</style><table><td><font color=white>x</table>",
        "<style>@media print{@media all{p{display:none}}}</style><p>x",
        '<p style="color:hsl(0,100%,50%)">x',
        '<p style="color:hsl(0 0% 0% / 100%)">x',
        "<style>@media screen{p{background:navy}} p{color:#fff}</style><p>x",
        '<h1 style="background:linear-gradient(red,blue);background-clip:text;color:transparent">x',
        '<style media="screen and (max-width:600px)">p{display:none}</style><p>x',
        "<style>p{display:none}@media (min-width:600px){p{display:block}}</style><p>x",
        "<style>.s{display:none}#a:checked~.s{display:block}</style><input id=a><p class=s>x",
        "<style>p.a{display:block}.a{display:none}</style><p class=a>x",
        "<style>tr+tr td{background:#000}</style><table><tr><tr><td><font color=white>x</table>",
        "<style media=print>p{display:none}</style><p>x",
        '<style>.a{display:none}</style><p class=a style="display:block">x</p>',
        '<style>.a{opacity:0}</style><p class=a style="opacity:1">x',
        '<style>.a{max-height:0;overflow:hidden}</style><p class=a style="max-height:none">x',
        "<style>@media (max-width:600px){.a{display:block!important;max-height:none!important}}"
        '</style><p class=a style="display:none;max-height:0;overflow:hidden">x',
        "<style>.a{font-size:0;visibility:hidden;max-height:0;overflow:hidden}@media screen{"
        ".a{font-size:14px;visibility:visible;max-height:inherit}}</style><p class=a>x",
        '<style media="(min-width:480px)">p{background:#036}</style><p style="color:#fff">x',
        "<style>p:not(.a,.b){background:#036}p{color:#fff}</style><p>x",
        '<img src=a.png><p style="position:absolute;top:9px;color:#fff">x',
        "<style>p[{display:none} p:hover{display:none}</style><p>x",
    ],
)
def test_ordinary_layout_hides_nothing(markup):
    page = render(markup)
    assert (page.text, page.hidden) == ("x", [])


@pytest.mark.parametrize(
    ("style", "text"), [("display:none", "ab"), ("font-size:0", "ab"), ("color:#fff", "a b")]
)
def test_hidden_text_leaves_the_gap_a_reader_sees(style, text):
    assert render(f'a<span style="{style}">x</span>b').text == text


def test_links_and_images():
    page = render('<a href="https://a.example/?x&amp;y"><img src="cid:1" alt="b">a</a>')
    assert (page.text, page.links) == ("a", ["https://a.example/?x&y"])


@pytest.mark.parametrize(
    ("opening", "repeated", "closing", "words"),
    [
        ("<table>", "<tr><td>fac<b>tu</b>ră</td><td>a</td></tr>", "</table>", "factură a"),
        ("<table bgcolor=navy>", "<tr><td><font color=white>a</font>", "</table>", "a"),
        ("<style>.h{display:none}</style>", "<p>a</p><p class=h>x</p>", "", "a"),
        ('<div title=\'"\' style="display:none">', "<p>x</p>", "</div>", ""),
        ("<!--[if mso]>", "<p>x</p>", "<![endif]-->", ""),
        ("<script>", "x('<p></p>');", "</script>", ""),
    ],
)
def test_a_long_page_reads_like_a_short_one(opening, repeated, closing, words):
    page = render(f"<p>first</p>{opening}{repeated * 12_000}{closing}<a href=b>last</a>")
    assert page.text.split() == ["first", *words.split() * 12_000, "last"]
    assert page.links == ["b"]


def test_elements_that_are_never_closed_do_not_pile_up():
    markup = "".join(f"<b id={number}>a " for number in range(50_000))
    assert max(len(page.select("b")) for page in parse_stretches(markup)) < 12_000
    assert render(markup).text.split() == ["a"] * 50_000


@pytest.mark.parametrize(
    ("rules", "tags", "text"), [(1000, 0, ""), (1001, 0, "x"), (60, 5000, ""), (500, 5000, "x")]
)
def test_a_sheet_too_long_for_its_page_is_not_applied(rules, tags, text):
    sheet = "p{display:none}" * rules
    assert render(f"<style>{sheet}</style>{'<br>' * tags}<p>x").text == text


def test_a_sheet_that_is_not_applied_may_give_white_text_a_background():
    sheet = ".dark{background:#036}" + "q{color:red}" * 1000
    assert render(f"<style>{sheet}</style><p class=dark style=color:#fff>x").text == "x"

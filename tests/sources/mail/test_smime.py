import base64
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotext.sources import parse_mail
from rotext.sources.mail.smime import signed_content

TEXT = "\n".join(f"Factura {number} e scadentă." for number in range(500))
INNER = f"Content-Type: text/plain; charset=utf-8\n\n{TEXT}".encode()
SIGN = "cms -sign -nodetach -signer me.pem -inkey key.pem"


@pytest.fixture(scope="module")
def openssl(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("needs OpenSSL (Debian: openssl)")
    folder = tmp_path_factory.mktemp("smime")

    def run(arguments, given=INNER):
        command = ["openssl", *arguments.split()]
        return subprocess.run(
            command, input=given, cwd=folder, capture_output=True, check=True
        ).stdout

    run("req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out me.pem")
    return run


@pytest.mark.parametrize("command", [SIGN, f"{SIGN} -stream", SIGN.replace("cms", "smime")])
def test_a_mail_inside_its_signature_is_read(openssl, command):
    mail = parse_mail(openssl(f"{command} -subject Salut"))
    assert (mail.subject, mail.text) == ("Salut", TEXT)


def test_a_list_may_wrap_it_to_add_a_footer(openssl):
    wrapped = b"Content-Type: multipart/mixed; boundary=b\n\n--b\n%s\n--b\n\nsubsol\n--b--\n"
    assert parse_mail(wrapped % openssl(SIGN)).text == f"{TEXT}\nsubsol"


def test_ciphertext_and_a_signed_document_give_no_words(openssl):
    assert parse_mail(openssl("cms -encrypt me.pem")).text == ""
    document = parse_mail(openssl(SIGN).replace(b"smime.p7m", b"cerere.pdf.p7m"))
    assert document.text == ""
    assert "attachment:cerere" in document.traits


@pytest.fixture(scope="module")
def streamed(openssl):
    return base64.b64decode(openssl(f"{SIGN} -stream -binary").partition(b"\n\n")[2])


@given(share=st.floats(0, 1))
def test_a_mail_cut_short_gives_its_start(streamed, share):
    size = int(len(INNER) * share)
    content = signed_content(streamed[:size])
    assert INNER.startswith(content)
    assert len(content) > size - 100

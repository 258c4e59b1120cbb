"""Runs the files of docs/recipes with the real programs. Only paths and accounts are changed."""

import configparser
import email
import imaplib
import os
import re
import shlex
import shutil
import smtplib
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

import rotext
from rotext.romanian.cache import cache_folder
from support.programs import find_program, running, wait_until

RECIPES = Path(__file__).parents[2] / "docs" / "recipes"
# Stands in for the account `rotext`. The server itself runs as root, who can read any checkout.
ACCOUNT = "mail"
NOBODY = 65534
FORGED = b"X-Spam-Flag: YES\nx-rotext-label: spam\n"


class Site:
    """A throwaway mail host in a folder."""

    def __init__(self, root, rotext_program):
        self.root = root
        self.model = root / "mail.rotext"
        self.socket = root / "run" / "socket"
        self.smtp_port, self.imap_port = free_ports(2)
        self._changes = {
            "/opt/rotext/bin/rotext": shlex.quote(rotext_program),
            "/var/lib/rotext/mail.rotext": self.model,
            "/run/rotext/socket": self.socket,
            "/usr/local/bin": root,
            "/etc/dovecot/rotext": root / "sieve",
            "user=rotext": f"user={ACCOUNT}",
            "groups = rotext": f"groups = {ACCOUNT}",
            "smtp      inet": f"127.0.0.1:{self.smtp_port} inet",
        }
        mode = int(self.unit("rotext.service")["RuntimeDirectoryMode"], 8)
        self.folder("run", mode, group=ACCOUNT)

    def recipe(self, name):
        pattern = "|".join(map(re.escape, self._changes))
        return re.sub(pattern, lambda old: str(self._changes[old[0]]), (RECIPES / name).read_text())

    def install(self, name, folder="."):
        path = self.write(f"{folder}/{Path(name).name}", self.recipe(name))
        shutil.copymode(RECIPES / name, path)
        path.chmod(0o755 if os.access(path, os.X_OK) else 0o644)
        return path

    def write(self, name, text):
        (path := self.root / name).write_text(text)
        path.chmod(0o644)
        return path

    def folder(self, name, mode=0o755, user="root", group="root"):
        (path := self.root / name).mkdir()
        shutil.chown(path, user, group)
        path.chmod(mode)
        return path

    def unit(self, name):
        parser = configparser.ConfigParser()
        parser.read_string(self.recipe(f"systemd/{name}"))
        return parser["Service"]

    def arguments(self, unit):
        return shlex.split(self.unit(unit)["ExecStart"])[1:]

    def logs(self):
        return "\n".join(path.read_text() for path in self.root.glob("*.log"))

    def delivered(self, maildir="Maildir"):
        return [path.read_bytes() for path in self.root.glob(f"home/{maildir}/new/*")]


@pytest.fixture
def site(cli, trained):
    if os.geteuid():
        pytest.skip("the mail servers must be started by root")
    # Other accounts cannot enter pytest's own folders.
    with tempfile.TemporaryDirectory(prefix="rotext-", dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        made = Site(Path(folder), cli.program)
        made.folder("home", user=NOBODY, group=NOBODY)
        trained.save(made.model)
        yield made
        print(made.logs())  # Shown if the test failed.


@pytest.fixture
def server(site, serving):
    with serving(*site.arguments("rotext.service")) as running:
        yield running


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [bound.getsockname()[1] for bound in sockets]
    for bound in sockets:
        bound.close()
    return ports


def is_listening(port):
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=90, **options)
    assert done.returncode == 0, done.stderr
    return done


def verdicts(delivered, sent):
    """Each sent mail's labels and flags, once it is shown to have arrived once and whole."""
    found = []
    for mail in sent:
        headers, body = mail.split(b"\n\n", 1)
        [copy] = [other for other in delivered if other.split(b"\n\n", 1)[1] == body]
        assert headers in copy
        message = email.message_from_bytes(copy)
        found.append(message.get_all("X-Rotext-Label", []) + message.get_all("X-Spam-Flag", []))
    return found


def test_systemd_accepts_the_units(site):
    units = [site.install(f"systemd/{unit.name}") for unit in (RECIPES / "systemd").iterdir()]
    assert len(units) == 3
    assert b"rotext" not in run(find_program("systemd-analyze"), "verify", *units).stderr


def test_the_timer_refits_only_when_due(site, cli):
    arguments = site.arguments("rotext-refit.service")
    assert "no refit is due" in cli(*arguments).stdout
    rotext.Classifier.load(site.model).expire(keep=20)
    assert "refitted on 40 examples" in cli(*arguments).stdout


def test_procmail(site, sure_spam, sure_ham):
    recipe, home = site.install("procmail/procmailrc"), site.root / "home"
    site.model.rename(home / "mail.rotext")
    cache = f"ROTEXT_CACHE={cache_folder()}"
    for mail in (sure_spam, FORGED + sure_ham):
        run(find_program("procmail"), "-m", f"HOME={home}", cache, recipe, input=mail)
    assert verdicts(site.delivered("Maildir/.Junk"), [sure_spam]) == [["spam", "YES"]]
    assert verdicts(site.delivered(), [sure_ham]) == [["ham"]]


POSTFIX_MAIN = """\
compatibility_level = 3.6
queue_directory = {root}/queue
data_directory = {root}/data
command_directory = {root}/sbin
maillog_file_prefixes = {root}
maillog_file = {root}/postfix.log
myhostname = mail.example.org
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
smtpd_peername_lookup = no
mydestination =
alias_maps =
default_transport = error
local_header_rewrite_clients =
virtual_mailbox_domains = example.org
virtual_mailbox_base = {root}/home
virtual_mailbox_maps = inline:{{radu@example.org=Maildir/, copy@example.org=Copies/}}
virtual_alias_maps = inline:{{ {{radu@example.org = radu@example.org, copy@example.org}} }}
virtual_uid_maps = static:65534
virtual_gid_maps = static:65534
"""
POSTFIX_SERVICES = """\
pickup   unix       n - n 1   1 pickup
cleanup  unix       n - n -   0 cleanup
qmgr     unix       n - n 300 1 qmgr
rewrite  unix       - - n -   - trivial-rewrite
bounce   unix       - - n -   0 bounce
defer    unix       - - n -   0 bounce
trace    unix       - - n -   0 bounce
flush    unix       n - n -   0 flush
proxymap unix       - - n -   - proxymap
error    unix       - - n -   - error
retry    unix       - - n -   - error
virtual  unix       - n n -   - virtual
anvil    unix       - - n -   1 anvil
postlog  unix-dgram n - n -   1 postlogd
"""


@pytest.fixture
def postfix(site):
    find_program("spamc")
    config = site.folder("postfix")
    main = site.write("postfix/main.cf", POSTFIX_MAIN.format(root=site.root))
    os.utime(main, (0, 0))  # Postfix waits for a new file to settle.
    site.write("postfix/master.cf", site.recipe("postfix/master.cf") + POSTFIX_SERVICES)
    site.install("postfix/rotext-postfix")
    # The set-gid postdrop serves only the system's own instance. This one has a plain copy,
    # and a maildrop that the filter's account may write to.
    shutil.copyfile(find_program("postdrop"), site.folder("sbin") / "postdrop")
    (site.root / "sbin/postdrop").chmod(0o755)
    site.folder("data", user="postfix")
    site.folder("queue")
    site.folder("queue/pid")
    for name in ("maildrop", "public"):
        site.folder(f"queue/{name}", 0o2770, "postfix", ACCOUNT)
    for name in "active bounce corrupt defer deferred flush hold incoming private trace".split():  # noqa: SIM905
        site.folder(f"queue/{name}", 0o700, "postfix")
    daemons = run(find_program("postconf"), "-c", config, "-h", "daemon_directory").stdout.decode()
    with running([Path(daemons.strip(), "master"), "-c", config, "-d"], site.root / "master.log"):
        wait_until(lambda: is_listening(site.smtp_port), site.logs)
        yield lambda: run(find_program("postqueue"), "-c", config, "-f")


def send(site, sender, mail):
    with smtplib.SMTP("127.0.0.1", site.smtp_port, "client.example.org") as client:
        client.sendmail(sender, ["radu@example.org"], mail.replace(b"\n", b"\r\n"))


def test_postfix_delivers_through_rotext_and_keeps_mail_while_it_is_down(
    site, postfix, serving, sure_spam, sure_ham
):
    ham = sure_ham + b".\n..\nFrom here on, lines that careless filters change.\n>From \n"
    send(site, "", FORGED + ham)
    wait_until(lambda: "status=deferred" in site.logs(), site.logs)
    assert not site.delivered()
    with serving(*site.arguments("rotext.service")):
        send(site, "ana@example.org", sure_spam)
        wait_until(lambda: postfix() and site.logs().count(": removed") == 4, site.logs)
    assert len(site.delivered("Copies")) == 2
    assert verdicts(site.delivered(), [sure_spam, ham]) == [["spam", "YES"], ["ham"]]
    senders = {mail.split(b"\n")[0] for mail in site.delivered()}
    assert senders == {b"Return-Path: <>", b"Return-Path: <ana@example.org>"}


def test_the_postfix_script_hands_on_no_mail_that_was_cut_short(site, server, sure_ham):
    find_program("spamc")
    script = site.install("postfix/rotext-postfix")
    script.write_text(script.read_text().replace("/usr/sbin/sendmail", "true"))
    for limit, status in (("unlimited", 0), ("1", 75)):
        command = ["bash", "-c", f"trap '' XFSZ; ulimit -f {limit}; {script}"]
        assert subprocess.run(command, input=sure_ham * 9).returncode == status


EXIM = """\
{main}
primary_hostname = mail.example.org
spool_directory = {root}/spool
log_file_path = {root}/spool/%s.log
keep_environment =
tls_advertise_hosts =
acl_smtp_rcpt = accept
acl_smtp_data = data
begin acl
data:
{acl}
  accept
begin routers
everyone:
  driver = accept
  transport = maildir
begin transports
maildir:
  driver = appendfile
  directory = {root}/home/Maildir
  maildir_format
  user = nobody
"""


def test_exim(site, server, sure_spam, sure_ham, new_mail):
    exim = Path(os.environ.get("ROTEXT_TEST_EXIM", "/opt/rotext-exim/usr/sbin/exim4"))
    wrappers = list(Path("/usr/lib").glob("*/libnss_wrapper.so"))
    if not (exim.exists() and wrappers):
        pytest.skip("Exim or libnss-wrapper is missing; run .ci/install-programs")
    recipes = {"main": site.recipe("exim/main.conf"), "acl": site.recipe("exim/data-acl.conf")}
    config = site.write("exim.conf", EXIM.format(root=site.root, **recipes))
    spool = site.folder("spool", user=ACCOUNT, group=ACCOUNT).stat()
    # An unpacked Exim has no account, so it is shown one that only it can see.
    account = f"Debian-exim:x:{spool.st_uid}:{spool.st_gid}::/:/bin/false\n"
    users = site.write("passwd", account + Path("/etc/passwd").read_text())
    groups = site.write("group", f"Debian-exim:x:{spool.st_gid}:\n")
    env = {"LD_PRELOAD": wrappers[0], "NSS_WRAPPER_PASSWD": users, "NSS_WRAPPER_GROUP": groups}

    def receive(mail):
        envelope = b"HELO a.example.org\nMAIL FROM:<a@example.org>\nRCPT TO:<radu@example.org>\n"
        dialogue = envelope + b"DATA\n" + mail.replace(b"\n.", b"\n..") + b".\nQUIT\n"
        done = run(
            exim, "-C", config, "-odq", "-bs", input=dialogue.replace(b"\n", b"\r\n"), env=env
        )
        assert b"250 OK id=" in done.stdout, done

    receive(b"X-Spam-Flag: NO\n" + sure_spam)
    receive(FORGED + sure_ham)
    server.stop()
    receive(FORGED + new_mail)
    run(exim, "-C", config, "-qf", env=env)
    sent = [sure_spam, sure_ham, new_mail]
    assert verdicts(site.delivered(), sent) == [["spam", "YES"], ["ham"], []]
    assert sum(b"\nX-Rotext-Probability: " in mail for mail in site.delivered()) == 2


DOVECOT = """\
base_dir = {root}/dovecot
state_dir = {root}/dovecot
log_path = {root}/dovecot.log
protocols = imap
listen = 127.0.0.1
ssl = no
postmaster_address = postmaster@example.org
mail_location = maildir:~/Maildir
passdb {{
  driver = static
  args = password=test
}}
userdb {{
  driver = static
  args = uid=65534 gid=65534 home={root}/home allow_all_users=yes
}}
service imap-login {{
  inet_listener imap {{
    port = {port}
  }}
}}
!include {recipe}
"""


def test_dovecot_files_spam_and_learns_from_moves(site, server, sure_spam, new_mail):
    sievec, sieve = find_program("sievec"), site.folder("sieve")
    recipe = site.install("dovecot/99-rotext.conf")
    settings = DOVECOT.format(root=site.root, port=site.imap_port, recipe=recipe)
    config = site.write("dovecot.conf", settings)
    for name in ("rotext-learn", "file-spam.sieve", "learn-spam.sieve", "learn-ham.sieve"):
        site.install(f"dovecot/{name}", "sieve")
    stored = rotext.Classifier.load(site.model)

    with running([find_program("dovecot"), "-F", "-c", config], site.root / "master.log"):
        wait_until(lambda: is_listening(site.imap_port), site.logs)
        run(sievec, "-c", config, sieve)
        for mail in (sure_spam, new_mail):
            run(
                "/usr/lib/dovecot/dovecot-lda", "-c", config, "-d", "radu", input=server.spamc(mail)
            )
        assert verdicts(site.delivered("Maildir/.Junk"), [sure_spam]) == [["spam", "YES"]]
        assert verdicts(site.delivered(), [new_mail]) == [["ham"]]

        with imaplib.IMAP4("127.0.0.1", site.imap_port) as imap:
            imap.login("radu", "test")
            for folder in (bin := '"Elemente &AV8-terse"', rescued := '"INBOX.Nu e spam"'):
                imap.create(folder)
            for source, target, label in [
                ("INBOX", "Junk", "spam"),
                ("Junk", rescued, "ham"),
                (rescued, "Junk", "spam"),
                ("Junk", bin, "spam"),
            ]:
                imap.select(source)
                [uid] = imap.uid("SEARCH", "FROM", "ilinca")[1]
                assert imap.uid("MOVE", uid, target)[0] == "OK"
                wait_until(
                    lambda label=label: stored.learned_labels([new_mail]) == [label], site.logs
                )
    server.stop()
    assert server.log().count("TELL") == 3

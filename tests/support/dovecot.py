"""A private Dovecot on loopback, with an account for any user name."""

import grp
import os
import pwd
import socket
import subprocess
from pathlib import Path

from support.programs import PATIENCE, find_program, wait_until

PASSWORD = "parolă-secretă"
CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
    "-subj /CN=test -keyout key.pem -out certificate.pem "
    "-addext subjectAltName=IP:127.0.0.1,DNS:127.0.0.1"  # mbsync reads only names.
)
KINDS = {
    "full": "",
    "no-move": "userdb_imap_capability=%{env:WITHOUT_MOVE}",
    "no-move-acl": "userdb_imap_capability=%{env:WITHOUT_MOVE} userdb_mail_plugins=acl "
    "userdb_acl=vfile:cache_secs=0",
    "gmail": "userdb_imap_capability=+X-GM-EXT-1",
    "bare": "userdb_imap_capability=IMAP4rev1",
    "sharing": "userdb_namespace/public/disabled=no",
    "dotted": "userdb_namespace/inbox/prefix=INBOX. userdb_namespace/inbox/separator=.",
}


class Dovecot:
    def __init__(self, root):
        self.root = root
        self.certificate = root / "certificate.pem"
        is_root = os.geteuid() == 0
        me = pwd.getpwuid(os.geteuid())
        owner = pwd.getpwnam("nobody") if is_root else me
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        root.chmod(0o755)
        (root / "homes").mkdir()
        os.chown(root / "homes", owner.pw_uid, owner.pw_gid)
        (root / "kinds").write_text("".join(f"{k}:::::::{v}\n" for k, v in KINDS.items()))
        subprocess.run(CERTIFY.split(), cwd=root, check=True, capture_output=True)
        settings = Path(__file__).with_name("dovecot.conf").read_text()
        (root / "conf").write_text(
            settings.format(
                root=root,
                port=self.port,
                password=PASSWORD,
                uid=owner.pw_uid,
                gid=owner.pw_gid,
                login_user="dovenull" if is_root else me.pw_name,
                internal_user="dovecot" if is_root else me.pw_name,
                internal_group="dovecot" if is_root else grp.getgrgid(me.pw_gid).gr_name,
            )
        )

    def start(self):
        self._process = subprocess.Popen(
            [find_program("dovecot"), "-F", "-c", self.root / "conf"],
            # A line of the file of kinds cannot hold a space.
            env=os.environ | {"WITHOUT_MOVE": "IMAP4rev1 UIDPLUS"},
        )
        wait_until(self._is_listening)

    def stop(self):
        self._process.terminate()
        self._process.wait(PATIENCE)

    def admin(self, *arguments):
        command = [find_program("doveadm"), "-c", self.root / "conf", *arguments]
        subprocess.run(command, check=True, capture_output=True)

    def _is_listening(self):
        assert self._process.poll() is None, "Dovecot did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

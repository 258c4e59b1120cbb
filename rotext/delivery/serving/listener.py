"""Where the server listens, and whom it lets in."""

import errno
import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path

from rotext.errors import RotextError, UsageError

_BACKLOG = 1024
_HOST_AND_PORT = re.compile(r"(?:\[([^\]]+)\]|([^:\[\]]+)):([0-9]{1,5})")
_HALF_AN_ADDRESS = re.compile(r"[0-9.]*|localhost|.*:.*", re.S)
_CURES = {
    errno.EADDRINUSE: "stop what is there, or choose another address",
    errno.EACCES: "choose a port above 1023, or a socket in a folder that this user may write to",
    errno.ENOENT: "create its folder first",
}


class Listener:
    """A TCP address or a Unix socket's path. Only `open` touches the system."""

    def __init__(self, address: str, allow: Sequence[str] = ()) -> None:
        self.address = address
        self._allowed = [_network(entry) for given in allow for entry in given.split(",")]
        self._path: Path | None = None
        if "/" in address or not _HALF_AN_ADDRESS.fullmatch(address):
            self._path = Path(address)
            if allow:
                raise UsageError(
                    "--allow has no effect on a Unix socket; guard it by its folder's permissions"
                )
            return
        self._family, self._host, self._port = _resolved(address)
        if not allow and not ip_address(self._host).is_loopback:
            raise UsageError(
                f"other machines could reach {address}; "
                "list the clients with --allow, or listen on 127.0.0.1"
            )

    def open(self) -> None:
        try:
            if self._path:
                self.socket = _bound_to_path(self._path)
            else:
                place = self._host, self._port
                self.socket = socket.create_server(place, family=self._family, backlog=_BACKLOG)
                self.address = f"{self.address.rpartition(':')[0]}:{self.socket.getsockname()[1]}"
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (")[0].lower()
            cure = _CURES.get(error.errno or 0, "choose another address")
            raise RotextError(f"cannot listen on {self.address}: {cause}; {cure}") from None
        self.socket.setblocking(False)

    def close(self) -> None:
        self.socket.close()
        if self._path:
            with suppress(OSError):
                self._path.unlink()

    def admits(self, host: str) -> bool:
        return not self._allowed or any(ip_address(host) in network for network in self._allowed)


def _bound_to_path(path: Path) -> socket.socket:
    if path.is_socket():
        # Only a socket that a dead server left behind may be replaced.
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            if probe.connect_ex(str(path)) == errno.ECONNREFUSED:
                path.unlink()
    bound = socket.socket(socket.AF_UNIX)
    try:
        bound.bind(str(path))
        path.chmod(0o666)  # As open as loopback is: the folder says who may connect.
        bound.listen(_BACKLOG)
    except OSError:
        bound.close()
        raise
    return bound


def _resolved(address: str) -> tuple[socket.AddressFamily, str, int]:
    if not (parts := _HOST_AND_PORT.fullmatch(address)) or int(parts[3]) > 65_535:
        raise UsageError(
            f"{address!r} is no address to listen on; give HOST:PORT, or the path of a socket"
        )
    try:
        found = socket.getaddrinfo(parts[1] or parts[2], None, type=socket.SOCK_STREAM)
    except OSError, UnicodeError:
        raise UsageError(f"the host of {address} is unknown; give an IP address") from None
    # IPv4 comes first, as it is what clients mean by localhost.
    family, host = min((family, str(place[0])) for family, *_, place in found)
    return family, host, int(parts[3])


def _network(entry: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(entry.strip(), strict=False)
    except ValueError:
        raise UsageError(
            f"{entry!r} is no client to allow; give an IP address or a network like 192.0.2.0/24"
        ) from None

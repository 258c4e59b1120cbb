"""A server for SpamAssassin's spamd protocol. See docs/mail-server.md."""

from rotext.delivery.serving.server import Server

__all__ = ["Server"]

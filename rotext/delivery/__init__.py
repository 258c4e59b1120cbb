"""Verdict headers, the spamd server, and sorting mail into folders."""

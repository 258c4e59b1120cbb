"""Where mail is kept: mbox files, Maildirs and IMAP accounts, and their folders."""

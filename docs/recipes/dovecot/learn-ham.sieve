require ["copy", "environment", "imapsieve", "vnd.dovecot.pipe"];

# To delete a spam is not to call it good. Add the other names that your users' clients use.
if environment :contains "imap.mailbox" ["Junk", "Spam", "Trash", "Deleted", "gunoi", "șterse"] {
  stop;
}
pipe :copy "rotext-learn" ["ham"];

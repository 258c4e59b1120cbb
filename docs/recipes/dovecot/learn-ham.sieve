require ["copy", "environment", "imapsieve", "vnd.dovecot.pipe"];

# To delete a spam is not to call it good. Add the other names that your users' clients use.
if environment :is "imap.mailbox"
    ["Junk", "Trash", "Deleted Items", "Deleted Messages", "Coș de gunoi", "Elemente șterse"] {
  stop;
}
pipe :copy "rotext-learn" ["ham"];

require ["copy", "environment", "imapsieve", "vnd.dovecot.pipe"];

# To delete a spam is not to call it good. Add the other names that your users' clients use.
if anyof (
  environment :contains "imap.mailbox"
    ["Trash", "Deleted", "gunoi", "șterse", "Șterse", "şterse", "Şterse", "sterse"],
  environment :is "imap.mailbox" ["Bin", "Coș", "Coş", "Cos"],
  allof (
    environment :contains "imap.mailbox" ["Junk", "Spam"],
    not environment :contains "imap.mailbox" ["Not junk", "Not spam", "Nu spam", "Nu e spam"]
  )
) {
  stop;
}
pipe :copy "rotext-learn" ["ham"];

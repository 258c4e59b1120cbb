require ["copy", "environment", "imapsieve", "vnd.dovecot.pipe"];

# To delete a spam is not to call it good. Add the other names that your users' clients use.
# Sieve knows no diacritics, so "terse" stands for șterse, Șterse, şterse and sterse.
if anyof (
  environment :contains "imap.mailbox" ["Trash", "Deleted", "gunoi", "terse"],
  environment :is "imap.mailbox" ["Bin", "Coș", "Coş", "Cos"],
  environment :matches "imap.mailbox" ["Junk*", "Spam*", "INBOX?Junk*", "INBOX?Spam*"]
) {
  stop;
}
pipe :copy "rotext-learn" ["ham"];

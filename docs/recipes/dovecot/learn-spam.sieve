require ["copy", "vnd.dovecot.pipe"];

pipe :copy "rotext-learn" ["spam"];

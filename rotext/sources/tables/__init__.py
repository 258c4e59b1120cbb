"""CSV, workbooks, JSON and fastText files, as a Document for each row."""

"""One mail: its MIME parts, its visible text and its header features."""

"""The classifier, its analyzers and its file."""

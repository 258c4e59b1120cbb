"""rotext inside spaCy and scikit-learn."""

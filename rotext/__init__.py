"""A morphology-aware classifier for Romanian text and mail."""

__version__ = "0.1.0"

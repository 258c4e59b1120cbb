import pytest

from rotext.model import learning


@pytest.fixture
def no_quick_refits(monkeypatch):
    """As in a large model."""
    monkeypatch.setattr(learning, "_QUICK_BYTES", 0)

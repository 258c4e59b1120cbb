import pytest

from rotext.sources import read


@pytest.fixture
def table(tmp_path):
    def documents(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(tmp_path / name, **options))

    return documents

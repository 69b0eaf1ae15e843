import pytest


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MOVESPACE_CACHE", str(tmp_path / "cache"))

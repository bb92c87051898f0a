import pytest

from sim.engine import jit_cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(jit_cache, "cache_folder", lambda: tmp_path / "cache" / "compiled-0")
    monkeypatch.setenv("ALEA_CACHE", str(tmp_path / "cache"))
    return jit_cache.cache_folder()


def test_damaged_code_is_never_loaded(folder):
    jit_cache.write("bot", b"machine code")
    assert jit_cache.read("bot") == b"machine code"
    (folder / "bot").write_bytes((folder / "bot").read_bytes()[:-1])
    assert jit_cache.read("bot") is None


def test_a_cache_that_cannot_be_written_is_no_error(folder):
    folder.parent.write_text("a file in its place")
    jit_cache.write("bot", b"machine code")
    assert jit_cache.read("bot") is None

import os
import subprocess
import sys
import tempfile

import pytest

from sim.engine.jit import code_cache
from sim.workers.ray.client import child_environment
from tests.support.cluster import unshare_as_root
from tests.support.processes import require


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(code_cache, "cache_folder", lambda: tmp_path / "cache" / "compiled-0")
    monkeypatch.setenv("ALEA_CACHE", str(tmp_path / "cache"))
    return code_cache.cache_folder()


def test_damaged_code_is_never_loaded(folder):
    code_cache.write("bot", b"machine code")
    assert code_cache.read("bot") == b"machine code"
    (folder / "bot").write_bytes((folder / "bot").read_bytes()[:-1])
    assert code_cache.read("bot") is None


def test_a_cache_that_cannot_be_written_is_no_error_and_is_told_once(folder):
    folder.parent.write_text("a file in its place")
    code_cache.write("bot", b"machine code")
    assert code_cache.read("bot") is None
    assert f"cannot be kept in {folder.parent} (" in code_cache.take_warning()
    assert code_cache.take_warning() is None


KEEP_CODE = """
import sys
from sim.engine.jit import code_cache
with code_cache.making(sys.argv[1]):
    print(code_cache.read(sys.argv[1]))
code_cache.write(sys.argv[1], b"code")
"""
READ_ONLY_HOME = 'mount --bind "$HOME" "$HOME" && mount -o remount,bind,ro "$HOME" && exec "$@"'


def test_under_a_read_only_home_code_is_compiled_once(tmp_path):
    require("unshare", "mount")
    env = {"HOME": tmp_path / "home", "TMPDIR": tmp_path, "PATH": os.environ["PATH"]}

    def found(name, *wrapper):
        return subprocess.check_output([*wrapper, sys.executable, "-c", KEEP_CODE, name], env=env, text=True)

    assert found("installed") == "None\n"
    read_only = [*unshare_as_root(), "--mount", "sh", "-c", READ_ONLY_HOME, "sh"]
    answers = [found(name, *read_only).strip() for name in ("installed", "later", "later")]
    assert answers == ["b'code'", "None", "b'code'"]
    (spare,) = tmp_path.glob("alea-cache-*")
    assert spare.stat().st_mode & 0o777 == 0o700


@pytest.fixture
def spare(tmp_path, monkeypatch):
    """The folder that a user without a usable home gets."""
    monkeypatch.delenv("ALEA_CACHE", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    spare = code_cache.cache_root()
    assert spare.parent == tmp_path
    monkeypatch.setattr(code_cache, "cache_folder", lambda: spare / "compiled-0")
    code_cache.write("bot", b"machine code")
    assert code_cache.read("bot") == b"machine code"
    return spare


@pytest.mark.parametrize("flaw", ["open to others", "a link", "another user's"])
def test_a_spare_folder_that_is_not_private_is_never_used(flaw, spare, monkeypatch):
    if flaw == "open to others":
        spare.chmod(0o777)
    elif flaw == "a link":
        spare.symlink_to(spare.rename(spare.with_name("planted")))
    else:
        user = os.getuid() + 1
        spare = spare.rename(spare.with_name(f"alea-cache-{user}"))
        monkeypatch.setattr(os, "getuid", lambda: user)
        monkeypatch.setattr(code_cache, "cache_folder", lambda: spare / "compiled-0")
    assert code_cache.cache_root() != spare
    assert code_cache.read("bot") is None


def test_rays_workers_get_the_same_spare_folder_under_their_own_tmpdir(spare):
    assert child_environment()["ALEA_CACHE"] == str(spare)

"""An installed Alea is whole, claims one name, and counts as the checkout that it came from."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from sim import bundled
from tests.support.install import CHECKOUT, build_wheel, git_url, install
from tests.support.processes import run

pytestmark = pytest.mark.slow

DESCRIBE = """
import json
from sim import bundled
print(json.dumps([bundled.fingerprint(), str(bundled.folder("bots")), str(bundled.folder("dashboard"))]))
"""
ASK_A_WORKER = """
from sim import bundled
from sim.workers.opening import open_workers
with open_workers(1) as workers:
    print(workers.submit(bundled.folder, "bots").result())
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("wheel"))


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in found}


def test_the_wheel_claims_only_the_name_sim(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name.split("/")[0] for name in archive.namelist()}
    assert names == {"sim", f"alea-{bundled.version()}.dist-info"}


@pytest.mark.ray
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_alea_is_whole_and_ignores_the_users_modules(source, wheel, tmp_path):
    environment = tmp_path / "an environment"
    programs = install(wheel if source == "wheel" else git_url(tmp_path / "repository"), environment)
    (tmp_path / "bots").mkdir()
    (tmp_path / "sim.py").write_text("raise SystemExit('the wrong module')")
    result = run([programs / "python", "-I", "-c", DESCRIBE + ASK_A_WORKER], cwd=tmp_path)
    assert result.stderr == ""
    description, in_worker = result.stdout.splitlines()
    fingerprint, bots, dashboard = json.loads(description)
    assert (fingerprint, in_worker) == (bundled.fingerprint(), bots)
    assert (programs / "alea").exists()
    for name, folder in (("bots", Path(bots)), ("dashboard", Path(dashboard))):
        assert folder.is_relative_to(environment)
        assert files_in(folder) == files_in(CHECKOUT / name) != set()


def test_the_fingerprint_follows_code_and_bots_but_not_line_endings(tmp_path):
    for name in ("sim", "bots"):
        shutil.copytree(CHECKOUT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))

    def fingerprint_after(name, content):
        (tmp_path / name).write_bytes(content)
        return json.loads(run([sys.executable, "-c", DESCRIBE], cwd=tmp_path).stdout)[0]

    first = fingerprint_after("sim/extra.py", b"A = 1\n")
    assert fingerprint_after("sim/extra.py", b"A = 1\r\n") == first
    second = fingerprint_after("sim/extra.py", b"A = 2\n")
    assert len({first, second, fingerprint_after("bots/extra.py", b"")}) == 3

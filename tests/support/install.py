"""Installs Alea outside the checkout, as a user would, but with no network."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.support.processes import require

CHECKOUT = Path(__file__).parents[2]
OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]


def build_wheel(folder):
    pip = [sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, CHECKOUT]
    subprocess.run(pip, check=True)
    (wheel,) = folder.glob("alea-*.whl")
    return wheel


def git_url(folder):
    """The URL of a new repository with the checkout's files as they are now, committed or not."""
    require("git")
    shutil.copytree(CHECKOUT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "results", "tests"))
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Snapshot"]):
        subprocess.run([*git, *words], check=True)
    return f"git+{folder.as_uri()}"


def install(source, folder):
    """Install a wheel or a URL into a new environment. Returns its folder of `alea` and `python`.

    It borrows the tests' libraries. It does not see the checkout, since Python ignores the `.pth`
    files of a folder that is itself only named in one.
    """
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [folder / "bin/python", "-I", "-m", "pip", "install", *OFFLINE, "--ignore-installed", source]
    subprocess.run(pip, check=True)
    return folder / "bin"

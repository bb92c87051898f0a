"""A confined bot imports what is installed, however it was installed, and reads nothing around it."""

import json
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from sim.engine.jit import code_cache
from tests.players.table import needs_confinement
from tests.support.bot_files import write_bot
from tests.support.install import CHECKOUT
from tests.support.processes import run

pytestmark = needs_confinement

UV = Path(sys.executable).with_name("uv")
# Prints the modules that a confined bot can import, and the files that it can read.
PROBE = """
import importlib, json
def works(action, name):
    try:
        return action(name)
    except (ImportError, PermissionError):
        return None
found = [name for name in {modules} if works(importlib.import_module, name)]
raise Exception(json.dumps(found + [name.rpartition("/")[2] for name in {files} if works(open, name)]))
"""
LOAD = """
from pathlib import Path
from sim.players.bundle import Bundle
from sim.players.discovery import discover
from sim.players.limits import Limits
print(discover([Bundle({"probe.py": Path("probe.py").read_bytes()}, "probe.py")], Limits())[0].message)
"""


def wheel_of(name, folder):
    info = f"{name}-1.0.dist-info"
    files = {
        f"{name}/__init__.py": "from . import part",
        f"{name}/part.py": "",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{file},,\n" for file in [*files, f"{info}/RECORD"])
    path = folder / f"{name}-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for file, text in files.items():
            wheel.writestr(file, text)
    return path


class Machine:
    """An environment laid over the tests' own, a cache of uv's, and a working folder."""

    def __init__(self, folder):
        self.folder, self.python = folder, folder / "env/bin/python"
        venv.create(folder / "env", symlinks=True)
        self.packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder / "env")}))
        self.lay_over(sysconfig.get_path("purelib"), CHECKOUT)
        self.uv = [UV, "--quiet", "--offline", "--no-config", "--cache-dir", folder / "uv"]

    def lay_over(self, *folders):
        with (self.packages / "layers.pth").open("a") as file:
            file.writelines(f"{folder}\n" for folder in folders)

    def install(self, name, *flags):
        words = ["pip", "install", "--python", self.python, *flags, wheel_of(name, self.folder)]
        subprocess.run([*self.uv, *words], check=True)

    def module(self, path):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).touch()
        return self.folder / path

    def message_for(self, source, python=None, env=None):
        (self.folder / "probe.py").write_text(source)
        done = run([*(python or [self.python]), "-c", LOAD], self.folder, env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def open_to_bots(self, modules, files=(), **options):
        message = self.message_for(PROBE.format(modules=modules, files=list(map(str, files))), **options)
        return json.loads(message.partition("Exception: ")[2])


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_uv_run_with_gives_bots_both_layers(machine):
    words = ["run", "--no-project", "--python", sys.executable, "--with", wheel_of("extra", machine.folder)]
    modules = ["extra", "scipy.special"]
    python = [*machine.uv, *words, "python"]
    assert machine.open_to_bots(modules, [CHECKOUT / "README.md"], python=python) == modules


def test_a_layer_counts_only_if_it_holds_nothing_but_installed_packages(machine):
    for name in ("targeted", "beside_a_store"):
        machine.install(name, "--target", machine.folder / name)
        machine.lay_over(machine.folder / name)
    seed = machine.module("beside_a_store/results/manifest.json")
    editable = machine.module("checkout/editable.py")
    machine.lay_over(editable.parent)
    on_path = machine.module("other/site-packages/on_path.py")
    working = machine.module("working.py")
    modules = ["targeted", "scipy.special", "beside_a_store", "editable", "on_path", "working"]
    files, env = [seed, editable, on_path, working], {"PYTHONPATH": on_path.parent}
    assert machine.open_to_bots(modules, files, env=env) == ["targeted", "scipy.special"]


def test_a_store_cannot_be_made_in_a_layer(machine):
    machine.install("targeted", "--target", machine.folder / "layer")
    machine.lay_over(machine.folder / "layer")
    done = run([machine.python, "-m", "sim", "run", "chip-trick", "--workers", 0], machine.folder / "layer")
    assert done.returncode == 2
    assert "any bot could read its seeds" in done.stderr


def test_linked_packages_open_their_own_wheel_and_no_other_in_uvs_cache(machine):
    machine.install("linked", "--link-mode", "symlink")
    machine.install("private", "--link-mode", "symlink", "--target", machine.folder / "elsewhere")
    private = (machine.folder / "elsewhere/private/part.py").resolve()
    assert (machine.packages / "linked/part.py").resolve().parents[2] == private.parents[2]
    assert machine.open_to_bots(["linked"], [private]) == ["linked"]


def test_a_linked_folder_counts_unless_it_is_a_checkout(machine):
    for path in ("other/site-packages/shared/__init__.py", "checkout/editable/__init__.py"):
        folder = machine.module(path).parent
        (machine.packages / folder.name).symlink_to(folder)
    neighbour = machine.module("other/site-packages/neighbour.py")
    assert machine.open_to_bots(["shared", "editable"], [neighbour]) == ["shared"]


def test_a_link_that_stays_closed_is_not_blamed_on_the_bot(machine):
    (machine.packages / "stray.py").symlink_to(machine.module("checkout/stray.py"))
    assert "how Alea is installed, not the bot: this package is a link" in machine.message_for("import stray")


def test_a_disk_on_which_landlocks_rules_do_not_hold_is_not_blamed_on_the_bot(machine):
    """As under WSL's /mnt/c, the rule for one folder has no effect."""
    machine.install("extra")
    (machine.packages / "sitecustomize.py").write_text(
        "from sim.players.confine import landlock\n"
        "allow = landlock._allow\n"
        f"landlock._allow = lambda *rule: rule[1] == {bytes(machine.packages)} or allow(*rule)\n"
    )
    # Python reports a folder that it cannot list as a missing module.
    for source in ("import extra", "import importlib; importlib.invalidate_caches(); import extra"):
        message = machine.message_for(source)
        assert f"not the bot: a confined bot cannot open {machine.packages}" in message
        assert "/mnt/c" in message


def test_bots_cannot_read_the_caches_beside_the_engines_code(machine):
    cache = machine.folder / "cache"
    files = [
        machine.module(f"cache/{path}") for path in (f"{code_cache.cache_folder().name}/engine", "bots/rival")
    ]
    assert machine.open_to_bots([], files, env={"ALEA_CACHE": cache}) == ["engine"]


@pytest.mark.ray
@pytest.mark.slow
def test_rays_workers_find_the_layers_too(machine):
    machine.install("extra", "--link-mode", "symlink")
    write_bot(machine.folder, "mine", top="import extra, scipy.special")
    script = (
        "import sim; run = sim.run('chip-trick', ['mine.py', 'random'], 12, workers=1); "
        "print(run.games().collect()['fault'].sum())"
    )
    assert run([machine.python, "-c", script], machine.folder).stdout == "0\n"

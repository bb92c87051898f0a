import importlib
import sys
import textwrap

import pytest


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """Writes modules beside each other, and imports the first."""
    folder = tmp_path.resolve() / "work"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write_and_import(**sources):
        for name, source in sources.items():
            (folder / f"{name}.py").write_text(textwrap.dedent(source))
        importlib.invalidate_caches()
        return importlib.import_module(next(iter(sources)))

    yield write_and_import
    for path in folder.glob("*.py"):
        sys.modules.pop(path.stem, None)

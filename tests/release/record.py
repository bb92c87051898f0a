"""Writes a release's snapshot. Run `PYTHON tests/release/record.py NAME` with that release's Python."""

import json
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def record(name):
    target = HERE / "snapshots" / f"{name}.json"
    if target.exists():
        sys.exit(f"{target} exists, and a release's snapshot never changes. Choose another name.")
    sys.path.append(str(HERE.parents[1]))  # last, so that `sim` is the installed one
    from tests.support.network import keep_only_loopback

    keep_only_loopback()
    import sim
    from tests.release.surface import PARTS

    print(f"Recording the Alea in {Path(sim.__file__).parent}")
    parts = []
    for part, observe in PARTS.items():
        with tempfile.TemporaryDirectory() as folder:
            facts = observe(Path(folder))
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(facts[key])}" for key in sorted(facts))
        parts.append(f'"{part}": {{\n{lines}\n}}')
    target.write_text("{\n" + ",\n".join(parts) + "\n}\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    record(sys.argv[1])

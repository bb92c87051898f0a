"""The optional libraries that the environments need."""

import importlib.util

from sim.errors import AleaError


def require(library: str, extra: str) -> None:
    if importlib.util.find_spec(library) is None:
        raise AleaError(
            f"{library} is not installed. In Alea's folder, run `pip install '.[{extra}]'`, or `uv pip "
            f"install '.[{extra}]'` if you use uv."
        )

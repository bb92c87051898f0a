"""What a page is. Each module in `dashboard/pages` that has a `PAGE` is one."""

import functools
import importlib
import pkgutil
from collections.abc import Callable
from typing import NamedTuple

from dashboard import pages
from sim.for_pages.common import Store
from sim.for_pages.results import Results

SERVICE = "Service"  # its pages exist only under `alea serve`
# The menu's sections, by the lowest `order` in each. The nameless one is spread out; the others drop down.
_SECTIONS = {0: "", 70: "Design", 100: SERVICE}


class RunPage(NamedTuple):
    """Of one run, which the frame lets the viewer choose."""

    title: str
    path: str
    order: int
    show: Callable[[Results], None]


class StorePage(NamedTuple):
    """Needs no run, and is given the store's folder."""

    title: str
    path: str
    order: int
    show: Callable[[Store], None]


def section_of(page: RunPage | StorePage) -> str:
    return _SECTIONS[max(first for first in _SECTIONS if first <= page.order)]


@functools.cache
def all_pages(with_service: bool = False) -> list[RunPage | StorePage]:
    modules = [
        importlib.import_module(f"{pages.__name__}.{found.name}")
        for found in pkgutil.iter_modules(pages.__path__)
    ]
    found = sorted((each.PAGE for each in modules if hasattr(each, "PAGE")), key=lambda page: page.order)
    return [page for page in found if with_service or section_of(page) != SERVICE]

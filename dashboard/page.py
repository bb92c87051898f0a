"""What a page is. Each module in `dashboard/pages` that has a `PAGE` is one."""

import functools
import importlib
import pkgutil
from collections.abc import Callable
from typing import NamedTuple

from dashboard import pages
from sim.for_pages.common import Store
from sim.for_pages.results import Results

_DESIGN, _SERVICE = 70, 100  # the lowest `order` of each. The service's pages exist only under `alea serve`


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


def section_of(page: RunPage | StorePage, with_service: bool = False) -> str:
    """Of the menu. The nameless one is spread out, and the others drop down."""
    if page.order >= _SERVICE:
        return ""
    if page.order >= _DESIGN:
        return "Design"
    return "Runs" if with_service else ""


@functools.cache
def all_pages(with_service: bool = False) -> list[RunPage | StorePage]:
    modules = [
        importlib.import_module(f"{pages.__name__}.{found.name}")
        for found in pkgutil.iter_modules(pages.__path__)
    ]
    found = sorted((each.PAGE for each in modules if hasattr(each, "PAGE")), key=lambda page: page.order)
    of_service = [page for page in found if page.order >= _SERVICE and with_service]
    return [*of_service, *(page for page in found if page.order < _SERVICE)]

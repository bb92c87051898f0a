"""Rules for the whole suite: no network, no luck, and under CI no skipping."""

import gc
import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

from tests.support.network import keep_only_loopback

pytest.register_assert_rewrite("tests.games.contract", "tests.games.tables")

# Here rather than in a fixture, since only threads and processes started later are covered.
ISOLATED = keep_only_loopback()

_USERS_OWN = ("ALEA_RESULTS", "ALEA_GAMES", "ALEA_TOKEN")
for name in [name for name in os.environ if name.startswith("RAY_") or name in _USERS_OWN]:
    del os.environ[name]

# No deadline: a first example may include compiling.
settings.register_profile(
    "alea", derandomize=True, max_examples=50, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("alea")


@pytest.fixture(autouse=True)
def _own_environment():
    """A command that runs in this process sets variables, which would change the tests after it."""
    before = dict(os.environ)  # `mock.patch.dict` would empty it for a moment, under other threads
    yield
    for name in os.environ.keys() - before:
        del os.environ[name]
    os.environ.update(before)


def pytest_report_header():
    return "network: " + ("loopback only" if ISOLATED else "the machine's own (no namespace could be made)")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "tab"} & set(item.fixturenames):
            item.add_marker(pytest.mark.browser)
    # The slow files first, so that no core stands idle while the last of them ends.
    slow = Counter(
        item.path for item in items if any(map(item.get_closest_marker, ("slow", "browser", "ray")))
    )
    items.sort(key=lambda item: -slow[item.path])


def pytest_collection_finish():
    """Compiling makes many objects, and each full collection would walk all the libraries and tests too."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped_under_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped_under_ci((yield))


def fail_if_skipped_under_ci(report):
    if report.skipped and os.environ.get("CI") == "true":
        reason = vars(report).pop("wasxfail", None) or report.longrepr
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped under CI: {reason}"
    return report

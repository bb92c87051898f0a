import pytest

from sim.players.confine import confinement_gap
from sim.players.hosts import link
from tests.players.table import STRICT, Table


@pytest.fixture(params=["confined", "unconfined"])
def either_system(request, monkeypatch):
    """Run a test with hosts as on Linux, and as on a system without Landlock."""
    if request.param == "unconfined":
        monkeypatch.setattr(link, "confinement_gap", lambda: "as on macOS or Windows")
    elif confinement_gap():
        pytest.skip(confinement_gap())


@pytest.fixture
def table():
    with Table() as table:
        yield table


@pytest.fixture
def strict_table():
    with Table(STRICT) as table:
        yield table


@pytest.fixture(scope="package", autouse=True)
def _leave_no_zygote():
    yield
    if not confinement_gap():
        from sim.players.hosts.forked import close_zygotes

        close_zygotes()

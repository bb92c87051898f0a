"""Whom `alea dashboard` answers, and how it starts and ends."""

import http.client
import signal
import socket

import pytest

from dashboard.page import StorePage, all_pages
from sim.engine.jit.code_cache import cache_root
from tests.support.browser import Tab, dashboard_of, free_port, url_printed_by
from tests.support.processes import ALEA, Command, alea, beyond_loopback, traced

pytestmark = pytest.mark.slow

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
WITHOUT_RUNS = {"What if": "There are no sweeps yet.", "Deck": "Every card's points fit its odds."}


def status_of(url, path, **headers):
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    connection.request("GET", path, headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_only_this_machines_own_pages_are_answered_and_no_address_is_looked_up(tmp_path):
    words = traced([ALEA, "dashboard", "--port", free_port()], tmp_path / "trace")
    with Command(words, cwd=tmp_path) as command:
        url = url_printed_by(command)
        assert status_of(url, "/") == status_of(url, "/", Host="localhost:9000") == 200
        assert status_of(url, "/_stcore/stream", Origin=url, **UPGRADE) == 101
        for foreign in (
            {"Host": "other.invalid"},
            {"Host": "localhost.other.invalid", "Origin": "http://localhost.other.invalid"},
            {"Origin": "http://other.invalid"},
            {"Origin": "http://127.0.0.1:1"},
        ):
            assert status_of(url, "/", **foreign) == 403
            assert status_of(url, "/_stcore/stream", **foreign, **UPGRADE) == 403
        command.send(signal.SIGINT, whole_group=True)
        assert (command.wait().stderr, command.survivors()) == ("alea: Stopped.\n", {})
    assert beyond_loopback(tmp_path / "trace") == set()


def test_an_empty_store_says_how_to_make_a_run_whatever_the_users_own_settings(browser, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/config.toml").write_text("[server]\nbaseUrlPath = 'mine'")
    (tmp_path / ".streamlit/secrets.toml").write_text("not TOML")
    settings = {"HOME": tmp_path, "ALEA_CACHE": cache_root(), "STREAMLIT_SERVER_BASE_URL_PATH": "mine"}
    with dashboard_of(tmp_path / "none", cwd=tmp_path, env=settings) as (command, url):
        tab = Tab(browser, viewport={"width": 1440, "height": 900}).visit(url)
        answers = {page.title: tab.open(page).answer.partition(" Each is")[0] for page in all_pages()[::-1]}
        about_runs = [page.title for page in all_pages() if not isinstance(page, StorePage)]
        assert answers == dict.fromkeys(about_runs, "There are no runs yet.") | WITHOUT_RUNS
        tab.page.get_by_text(f"alea demo --no-dashboard --results {tmp_path / 'none'}").wait_for()
        command.send(signal.SIGTERM)  # with the tab still open
        assert (command.wait().returncode, command.stderr, command.survivors()) == (
            130,
            "alea: Stopped.\n",
            {},
        )
    assert not (tmp_path / "none").exists()


def test_a_killed_dashboard_leaves_no_process_and_frees_its_port(tmp_path):
    with dashboard_of(tmp_path) as (command, url):
        assert status_of(url, "/") == 200
        command.send(signal.SIGKILL)
        assert command.survivors() == {}
    socket.create_server(("127.0.0.1", int(url.rpartition(":")[2]))).close()


@pytest.mark.parametrize("command", ["dashboard", "demo"])
def test_a_busy_or_invalid_port_is_one_line_and_nothing_is_played(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port, cause in ((taken.getsockname()[1], "is in use"), (70000, "1 to 65535"), ("x", "--port")):
            result = alea(command, "--port", port, cwd=tmp_path)
            (line,) = result.stderr.splitlines()
            assert (result.returncode, result.stdout, cause in line) == (2, "", True)
    assert list(tmp_path.iterdir()) == []

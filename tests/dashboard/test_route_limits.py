"""What Streamlit's own routes keep and tell, on a real server."""

import http.client
import os
from contextlib import ExitStack

import psutil
import pytest

from dashboard.server.route_limits import MOST_FILES
from sim.service import access
from sim.store import Store
from tests.support.browser import dashboard_of
from tests.support.reader import reader_of
from tests.support.service import request
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

MB = 2**20
FORM = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n%s\r\n--cut--\r\n'


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """Its `git` only notes that it was called: what the real one tells depends on this clone's remote."""
    folder = tmp_path_factory.mktemp("programs")
    (folder / "git").write_text(f"#!/bin/sh\n: > '{folder}/called'\n")
    (folder / "git").chmod(0o755)
    return folder


@pytest.fixture(scope="module")
def served(tmp_path_factory, programs):
    store = tmp_path_factory.mktemp("store")
    token = access.issue(Store(store), ["ann"])["ann"]
    with dashboard_of(store, env={"PATH": f"{programs}:{os.environ['PATH']}"}) as (command, url):
        yield command, url, token


def test_the_servers_metrics_and_the_state_of_its_clone_are_not_told(served, programs):
    _, url, _ = served
    assert request(url, "/_stcore/metrics").status == 404
    with reader_of(url) as reader:
        reader.send(load_git_info=True)
        reader.read("")
    assert not (programs / "called").exists()


def test_a_visitors_uploads_take_bounded_memory_and_do_not_hold_up_an_authors(served):
    command, url, token = served
    cookie = request(url, "/_stcore/health").headers["set-cookie"].partition(";")[0]
    headers = {
        "Cookie": cookie,
        "X-Xsrftoken": cookie.partition("=")[2],
        "Content-Type": "multipart/form-data; boundary=cut",
    }
    most, server = MOST_FILES["visitor"], psutil.Process(command.pid)
    with reader_of(url) as reader, ExitStack() as stack:
        reader.read("")
        folder = f"/_stcore/upload_file/{reader.session}"

        def put(name, size=1, token=None):
            return request(url, f"{folder}/{name}", "PUT", FORM % bytes(size), token, **headers).status

        before = server.memory_info().rss
        assert {put(number, 8 * MB) for number in range(4 * most)} == {204}
        assert server.memory_info().rss - before < 2 * most * 8 * MB

        for number in range(most):
            stalled = http.client.HTTPConnection(url.removeprefix("http://"))
            stack.callback(stalled.close)
            stalled.request("PUT", f"{folder}/stalled-{number}", None, headers | {"Content-Length": "99"})
        wait_until(lambda: put("more") == 429)
        assert put("anns", token=token) == 204
        stack.close()
        wait_until(lambda: put("more") == 204)
    assert "Traceback" not in command.stderr

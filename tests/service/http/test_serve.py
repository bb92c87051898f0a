"""A real `alea serve`: its HTTP interface, its door, and what it does when it is killed."""

import io
import json
import signal
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor
from unicodedata import normalize
from urllib.parse import quote

import pytest

from sim.service import access
from sim.service.db import jobs
from sim.service.db.sessions import MOST_FOR_A_TOKEN
from sim.service.ladders.placements import run_of
from sim.service.settings import MOST_UPLOAD_BYTES
from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament.results import Results
from tests.support.bot_files import CAREFUL, bot_source, write_bot
from tests.support.browser import free_port
from tests.support.processes import alea
from tests.support.service import jobs_with, request, service_of
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.ray, pytest.mark.slow]

SUBMIT, SOURCE = "/api/submissions?file=mine.py", bot_source("mine").encode()


def ranked(url):
    rungs = request(url, "/api/ladders/chip-trick/3").json["rungs"]
    return {rung["label"]: rung for rung in rungs if rung["rank_low"] and not rung["bot"]["builtin"]}


@pytest.mark.long
def test_ten_authors_at_once_are_all_ranked_though_the_service_is_killed_in_a_placement(tmp_path):
    tokens, games = access.issue(Store(tmp_path), [f"author {number}" for number in range(10)]), 150
    flags = ("--placement-games", games, "--workers", 1)
    with service_of(tmp_path, *flags) as (command, url), ThreadPoolExecutor(10) as threads:
        answers = threads.map(lambda token: request(url, SUBMIT, "POST", SOURCE, token), tokens.values())
        assert [answer.status for answer in answers] == [202] * 10

        def half_played():
            running = [
                job for job in jobs_with(Store(tmp_path), state="running", total=games) if job.done < games
            ]
            return [job for job in running if any((tmp_path / "runs" / run_of(job)).glob("shards/0*"))]

        command.wait_for(half_played)
        command.send(signal.SIGKILL)
        assert command.survivors() == {}
        assert jobs.count_by_state(Store(tmp_path)).get("done", 0) < 10
    with service_of(tmp_path, *flags[:2], "--workers", 0) as (command, url):
        wait_until(lambda: len(ranked(url)) == 10)
        board = ranked(url)
        command.send(signal.SIGINT, whole_group=True)
        assert (command.wait().returncode, command.survivors()) == (130, {})
        assert "Traceback" not in command.stderr
    assert set(board) == {f"{name}/mine" for name in tokens}
    for rung in board.values():
        played = Results(RunFolder.open(Store(tmp_path), rung["run"])).games().collect()
        assert played["game"].to_list() == [game for game in range(games) for _ in range(3)]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Tests of the door without tokens come first: the fixture `tokens` ends that state."""
    store = tmp_path_factory.mktemp("served")
    with service_of(store, "--workers", 0, "--placement-games", 30, "--submissions-an-hour", 3) as (
        command,
        url,
    ):
        yield store, url, command
        assert "Traceback" not in command.stderr


def test_without_tokens_only_a_direct_local_request_is_the_organisers(served):
    _, url, _ = served

    def status(**headers):
        return request(url, "/api/submissions/999", **headers).status

    assert status() == 404
    assert status(Host="other.invalid") == status(Origin="http://other.invalid") == 403
    for name in ("X_Forwarded_For", "Forwarded", "Via", "X_Real_IP", "X_Forwarded_Host"):
        assert status(**{name: "192.0.2.1"}) == 401
    with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as as_nginx_does:
        as_nginx_does.sendall(b"GET /api/submissions/999 HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        assert b" 401 " in as_nginx_does.recv(100)
    assert request(url, "/").headers["x-frame-options"] == "SAMEORIGIN"


def test_a_second_service_on_the_store_and_bad_flags_are_one_line(served):
    for flags, cause in (
        ((), "Another service is running"),
        (("--host", "192.0.2.1"), "--host cannot be"),
        (("--placement-games", "few"), "--placement-games cannot be"),
    ):
        result = alea("serve", "--port", free_port(), "--results", served[0], *flags)
        (line,) = result.stderr.splitlines()
        assert (result.returncode, cause in line) == (2, True)


@pytest.fixture(scope="module")
def tokens(served):
    return access.issue(Store(served[0]), ["ann", "bob"])


def test_the_command_submits_a_folder_and_prints_its_receipt(served, tokens, tmp_path):
    _, url, _ = served
    write_bot(tmp_path / "entry", "bot", "return choose(view)", "from helper import choose")
    (tmp_path / "entry" / "helper.py").write_text(f"def choose(view):\n    {CAREFUL}\n")
    result = alea(
        "submit", "entry", "--server", url, "--json", cwd=tmp_path, env={"ALEA_TOKEN": tokens["ann"]}
    )
    receipt = json.loads(result.stdout)
    assert (result.returncode, receipt["outcome"], receipt["bot"]["author"]) == (0, "registered", "ann")
    assert result.stderr.startswith(f"Receipt {receipt['id']}: {url} received entry.zip from ann at")
    assert list(tmp_path.iterdir()) == [tmp_path / "entry"]

    source = "/api/bots/chip-trick/ann/bot"
    assert zipfile.ZipFile(io.BytesIO(request(url, source, token=tokens["ann"]).body)).namelist() == [
        "bot.py",
        "helper.py",
    ]
    for path, method in ((source, "GET"), (source, "DELETE"), (f"/api/submissions/{receipt['id']}", "GET")):
        assert [
            request(url, path, method, token=token).status for token in (None, "wrong", tokens["bob"])
        ] == [401, 401, 403]
    wait_until(lambda: "ann/bot" in ranked(url))
    assert request(url, source, "DELETE", token=tokens["ann"]).status == 200
    assert ranked(url) == {}


def test_the_command_tells_of_a_failure_a_missing_token_and_a_wrong_address(served, tokens, tmp_path):
    _, url, _ = served
    file = write_bot(tmp_path, "shaky", "return 1 / 0")
    for flags, status, cause in (
        (("--server", url, "--token", tokens["ann"]), 1, "shaky.py:4 ZeroDivisionError"),
        (("--server", url), 2, "ALEA_TOKEN"),
        (("--server", f"http://127.0.0.1:{free_port()}"), 2, "Cannot reach"),
        (("--server", "127.0.0.1"), 2, "--server cannot be"),
    ):
        result = alea("submit", file, *flags)
        assert (result.returncode, cause in result.stdout + result.stderr) == (status, True)
        assert "Traceback (most recent call last)" not in result.stderr


def test_limits_and_foreign_pages_get_a_clear_refusal(served, tokens):
    _, url, _ = served

    def submit(**headers):
        return request(url, SUBMIT, "POST", b"", tokens["bob"], **headers)

    assert submit(Content_Length=str(MOST_UPLOAD_BYTES + 1)).status == 413
    assert submit(Origin="https://other.invalid").status == 403
    behind_a_proxy = {
        "Host": "alea.invalid",
        "Origin": "https://alea.invalid",
        "X_Forwarded_For": "192.0.2.1",
    }
    assert [submit(**behind_a_proxy).status for _ in range(4)] == [202, 202, 202, 429]
    assert "3 times an hour" in submit().json["error"]
    assert [request(url, f"/api/{path}").status for path in ("ladders/216/9", "nothing")] == [400, 404]


def test_a_number_of_any_length_in_a_path_is_not_found(served, tokens):
    for path in ("submissions/", "ladders/216/"):
        answer = request(served[1], f"/api/{path}{'9' * 5000}", token=tokens["ann"])
        assert (answer.status, list(answer.json)) == (404, ["error"])


def test_a_slip_in_an_invited_name_makes_no_new_author(served):
    store, url, _ = served
    access.issue(Store(store), ["José Núñez", "Søren", "team 1"])
    token = access.issue(Store(store), ["eve"], "organiser")["eve"]

    def submit_for(name):
        return request(url, f"{SUBMIT}&author={quote(name)}", "POST", b"", token)

    for slip in ("Jose Nunez", "nunez jose", "José Núñes", "Jose-Nunez"):
        answer = submit_for(slip)
        assert (answer.status, "Did you mean José Núñez?" in answer.json["error"]) == (400, True)
    assert submit_for("Soren").status == 400
    for typed, author in ((normalize("NFD", "josé núñez"), "José Núñez"), ("team 2", "team 2")):
        assert submit_for(typed).json["author"] == author


def test_a_session_works_until_it_is_ended_or_its_token_is_revoked(served, tokens):
    store, url, _ = served

    def sign_in():
        cookie = request(url, "/sign-in", "POST", f"token={tokens['bob']}").headers["set-cookie"]
        assert ("HttpOnly" in cookie, tokens["bob"] in cookie) == (True, False)
        return cookie.partition(";")[0]

    def statuses(*cookies):
        return [request(url, "/api/submissions/999", Cookie=cookie).status for cookie in cookies]

    assert request(url, "/sign-in", "POST", "token=wrong").status == 401
    phone, laptop, of_the_first_release = sign_in(), sign_in(), f"alea_token={tokens['bob']}"
    assert statuses(phone, laptop, of_the_first_release) == [404, 404, 404]
    for cookie in (laptop, of_the_first_release):
        assert "Max-Age=0" in request(url, "/sign-in", "POST", "out=1", Cookie=cookie).headers["set-cookie"]
    assert statuses(phone, laptop, of_the_first_release) == [404, 401, 401]
    assert request(url, "/api/submissions/999", token=tokens["bob"]).status == 404
    *_, newest = [sign_in() for _ in range(MOST_FOR_A_TOKEN)]
    assert statuses(phone, newest) == [401, 404]
    access.revoke(Store(store), "bob")
    assert statuses(newest) == [401]

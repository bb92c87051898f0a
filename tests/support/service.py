"""A real `alea serve`, requests to it, and the same work done in the test's own process."""

import http.client
import json
from contextlib import contextmanager
from typing import NamedTuple

from sim.service.access import Viewer
from sim.service.db import jobs
from sim.service.db.database import reading
from sim.service.jobs import runner, work
from sim.service.settings import Settings
from sim.service.submissions import checker, receipts
from sim.workers.opening import open_workers
from tests.support.bot_files import bot_source
from tests.support.browser import free_port, url_printed_by
from tests.support.processes import ALEA, Command


@contextmanager
def service_of(store, *flags, port=None, **options):
    """Gives the running command and its URL."""
    with Command(
        [ALEA, "serve", "--port", port or free_port(), "--results", store, *flags], **options
    ) as command:
        yield command, url_printed_by(command)


class Answer(NamedTuple):
    status: int
    body: bytes
    headers: dict

    @property
    def json(self):
        return json.loads(self.body)


def request(url, path, method="GET", body=None, token=None, **headers):
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path, body, headers | ({"Authorization": f"Bearer {token}"} if token else {}))
    with connection.getresponse() as response:
        answer = Answer(response.status, response.read(), dict(response.headers))
    connection.close()
    return answer


def upload(settings, author, name="mine", *parts, **options):
    """Of a bot as `bot_source` writes it."""
    source = bot_source(name, *parts, **options).encode()
    return receipts.receive(settings, Viewer("author", author), f"{name}.py", source)


def jobs_with(store, **fields):
    """Oldest first."""
    with reading(store) as records:
        numbers = [number for (number,) in records.execute("SELECT id FROM jobs ORDER BY id")]
    found = filter(None, (jobs.by_number(store, number) for number in numbers))
    return [job for job in found if all(getattr(job, name) == value for name, value in fields.items())]


def _is_wanted(job, settling):
    return job.kind != "settling" or (job.spec["game"], job.spec["players"]) == settling


def skip_settling(store, but=None):
    """Before a service starts. It would spend a core on nine ladders; `but` is the game and size of one."""
    work.do_chores(Settings(store=store))
    for job in jobs_with(store, state="queued"):
        if not _is_wanted(job, but):
            jobs.cancel(store, job.id)


def check_all(settings):
    while checker.check_next(settings):
        pass
    work.do_chores(settings)


def play_all(settings, while_=lambda job: True, settling=None):
    """Checks what waits, and plays jobs until none is left or `while_` declines the next.

    Nine ladders take long to settle, so only that of the game and table size in `settling` does.
    """
    check_all(settings)
    for job in jobs_with(settings.store, kind="settling", state="cancelled"):
        if _is_wanted(job, settling):
            jobs.resume(settings.store, job.id)
    with open_workers(0) as workers:
        while job := jobs.take_next(settings.store):
            if not _is_wanted(job, settling):
                jobs.cancel(settings.store, job.id)
                jobs.put_back(settings.store, job)
            elif while_(job):
                runner.play(job, settings, workers)
                work.do_chores(settings)
            else:
                jobs.put_back(settings.store, job)
                break

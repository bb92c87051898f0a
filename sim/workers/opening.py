"""Where shards are played: in this process, on an embedded Ray, or on the user's cluster.

The caller never imports Ray. Ray takes over signal handlers, the environment, logging and the
module path of the process that drives it, so it is driven from a process of its own:

    caller (ray/client) -> ray/keeper -> relay (ray/relay, ray/pool) -> slots (ray/slot)
"""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing, contextmanager
from typing import Any, Protocol, TypeVar

from sim.errors import InvalidOptionError, Option
from sim.workers.local import ThisThread
from sim.workers.progress import Listener
from sim.workers.ray.client import RayWorkers, WorkerLost

__all__ = ["Shared", "WorkerLost", "Workers", "open_workers", "share_each", "usable_cores"]

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Shared(Protocol[T_co]):
    """A small stand-in for a value, to be put anywhere in a task's arguments."""

    def get(self) -> T_co:
        """The value. A worker fetches it anew at each call."""


class Workers(Protocol):
    """Processes that run one task at a time each, and keep their globals between tasks."""

    def slots(self) -> int:
        """How many tasks can run at once right now; 1 while a cluster has none to offer."""

    def share(self, value: T) -> Shared[T]:
        """Send `value` once, rather than with every task. It is kept until `forget`."""

    def forget(self) -> None:
        """Drop all that was shared. Tasks that still wait for it fail, as do those with `on_progress`."""

    def listen(self) -> None:
        """Pass on what the tasks have reported since the last call."""

    def submit(
        self, function: Callable[..., T], *args: Any, on_progress: Listener | None = None
    ) -> Future[T]:
        """Run a module-level function once. Workers have a working folder of their own.

        The future raises what the function raised; `WorkerLost` if its worker died, so that it
        is worth submitting again; or `AleaError` if Ray is gone or a node was refused.

        `on_progress` hears what the function tells `progress.report`, always in the caller's thread.
        """


@contextmanager
def open_workers(
    count: int | None,
    address: str | None = None,
    while_starting: Callable[[], None] = lambda: None,
    on_unconfined: Callable[[str], None] = lambda warning: None,
    only_confined: bool = False,
) -> Iterator[Workers]:
    """Start `count` workers: 0 is the calling process, and None is every usable core.

    With `address` they are on that Ray cluster, and `count` is an upper limit. `while_starting`
    is called in this thread while Ray starts. On leaving, unfinished tasks are dropped.

    `on_unconfined` gets a warning for each node of a cluster that cannot confine bots, also for one that
    joins later. With `only_confined`, such a node gets no tasks.
    """
    check_worker_count(count, address)
    if count == 0:
        while_starting()
        yield ThisThread()
        return
    if count is None and address is None:
        count = usable_cores()
    with closing(RayWorkers(count, address, on_unconfined, only_confined)) as workers:
        while_starting()
        workers.wait_until_ready()
        yield workers
        workers.pass_on_warnings()


def share_each(workers: Workers, values: Mapping[str, T]) -> dict[str, Shared[T]]:
    """One by one, so that a worker fetches only those that it needs."""
    return {key: workers.share(value) for key, value in values.items()}


def usable_cores() -> int:
    """The cores that this process may run on, or fewer under a container's CPU quota."""
    import loky

    return int(loky.cpu_count())


def check_worker_count(count: int | None, address: str | None) -> None:
    if count is None:
        return
    if count < 0:
        raise InvalidOptionError(f"There cannot be {count} workers. Give 1 or more, or 0 for this process.")
    if count == 0 and address is not None:
        here, there = " plays in this process, but ", " plays on a cluster. Remove one of them."
        raise InvalidOptionError(Option("workers", 0), here, Option("address"), there)
    most = max(32, 4 * usable_cores())
    if count > most and address is None:
        raise InvalidOptionError(
            f"{count} workers are too many for this machine's {usable_cores()} cores. Give at most {most}."
        )

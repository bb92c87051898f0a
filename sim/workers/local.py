"""Workers that need no Ray, and so start at once: this thread, or several."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sim.workers.progress import Listener, Mailbox, reporting_to

T = TypeVar("T")


@dataclass(frozen=True)
class Held(Generic[T]):
    value: T

    def get(self) -> T:
        return self.value


def _run(listener: Listener | None, function: Callable[..., T], *args: Any) -> T:
    with reporting_to(listener):
        return function(*args)


class ThisThread:
    def slots(self) -> int:
        return 1

    def share(self, value: T) -> Held[T]:
        return Held(value)

    def forget(self) -> None:
        pass

    def listen(self) -> None:
        pass

    def submit(
        self, function: Callable[..., T], *args: Any, on_progress: Listener | None = None
    ) -> Future[T]:
        future: Future[T] = Future()
        try:
            future.set_result(_run(on_progress, function, *args))
        except Exception as error:
            future.set_exception(error)
        return future


class Threads(ThisThread):
    """They use several cores only for bots that think in processes of their own."""

    def __init__(self, count: int) -> None:
        self._count, self._threads = count, ThreadPoolExecutor(count)
        self._running: list[tuple[Future[Any], Mailbox, Listener]] = []

    def slots(self) -> int:
        return self._count

    def listen(self) -> None:
        self._running = [each for each in self._running if not each[0].done()]
        for _, mailbox, listener in self._running:
            listener(mailbox.done)

    def submit(
        self, function: Callable[..., T], *args: Any, on_progress: Listener | None = None
    ) -> Future[T]:
        mailbox = Mailbox()
        future = self._threads.submit(_run, mailbox, function, *args)
        if on_progress:
            self._running.append((future, mailbox, on_progress))
        return future

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

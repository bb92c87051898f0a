"""What the caller and the relay say to each other, and how a task and its result are packed.

Tasks, results and shared values pass through the relay as bytes, so it imports no game.
"""

import pickle
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any, Generic, NamedTuple, TypeVar

from sim.errors import Part
from sim.workers.progress import Listener, reporting_to

T = TypeVar("T")


class Task(NamedTuple):
    number: int
    packed: bytes
    reports: bool = False  # its progress


class Value(NamedTuple):
    number: int
    packed: bytes


class Forget(NamedTuple):
    """All values so far."""


class Done(NamedTuple):
    number: int
    packed: bytes


class Progress(NamedTuple):
    number: int
    done: int


class Lost(NamedTuple):
    number: int
    node: str


class Slots(NamedTuple):
    """How many slots there are now. The first of these says that Ray is ready."""

    ready: int


class Unconfined(NamedTuple):
    """A node cannot confine bots. This comes once for each such node, before it is given any task."""

    warning: str


class Failed(NamedTuple):
    """Nothing more can be run."""

    reason: tuple[Part, ...]


Request = Task | Value | Forget
Reply = Done | Progress | Lost | Slots | Unconfined | Failed


def send(pipe: IO[bytes], message: Request | Reply) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[Any]:
    """Messages until the other side is gone, be it in the middle of one."""
    while True:
        try:
            yield pickle.load(pipe)
        except (EOFError, OSError, pickle.UnpicklingError):
            return


# In a worker: how to fetch each shared value, by its number.
fetchers: dict[int, Callable[[], bytes]] = {}


@dataclass(frozen=True)
class FetchedValue(Generic[T]):
    """A shared value as a worker sees it."""

    number: int

    def get(self) -> T:
        return pickle.loads(fetchers[self.number]())


@dataclass(frozen=True, eq=False)
class SentValue(Generic[T]):
    """A shared value as the caller sees it. Only its number travels."""

    number: int
    value: T

    def get(self) -> T:
        return self.value

    def __reduce__(self) -> tuple[Any, ...]:
        return FetchedValue, (self.number,)


def run_task(packed: bytes, listener: Listener) -> bytes:
    """Run a pickled function with its arguments, and pack what it returns or raises."""
    try:
        function, args = pickle.loads(packed)
        with reporting_to(listener):
            return pickle.dumps((function(*args), None))
    except Exception as error:
        return pack_error(error)


def unpack_result(packed: bytes) -> Any:
    result, error = pickle.loads(packed)
    if error is not None:
        raise error
    return result


def pack_error(error: Exception) -> bytes:
    """With its traceback as a note. Only its words travel if it would not survive pickling."""
    note = "In the worker:\n" + "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(note)
    return pickle.dumps((None, error))

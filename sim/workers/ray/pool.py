"""Keeps one Ray actor for each slot, hands tasks to the free ones, and replaces those that die."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, NoReturn

import ray
from ray.exceptions import RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from sim.errors import WorkersError
from sim.workers.ray import messages
from sim.workers.ray import slot as slot_module

_SURVEY_SECONDS = 1
_PATIENCE_SECONDS = 300  # an autoscaler needs minutes to bring a node
_STRAGGLER_SECONDS = 30
_THREADS = 2  # of a slot: one runs its task, and one tells how far that is
_NODE_LABEL = "ray.io/node-id"

ray.cloudpickle.register_pickle_by_value(slot_module)
_SlotActor: Any = ray.remote(num_cpus=1, max_restarts=0, max_task_retries=0)(slot_module.Slot)
_identify: Any = ray.remote(num_cpus=0, max_retries=0)(slot_module.identify)


@dataclass(eq=False)
class _Slot:
    actor: Any
    node: str | None = None  # known once it has started
    values_known: dict[int, Any] | None = None
    reporting: int | None = None  # the number of its task, if that reports progress
    is_wanted: bool = True  # whether the caller still waits for that task
    is_asked: bool = False  # for its progress, and has not answered yet


class Pool:
    """All of its work is done in the thread that calls `serve`; other threads post `events`.

    Nodes must have `fingerprint`. An embedded Ray gives None: it runs the caller's own files.
    With `only_confined`, a cluster's nodes that cannot confine bots are left out.
    """

    def __init__(
        self,
        limit: int | None,
        fingerprint: str | None,
        only_confined: bool,
        slot_environment: Mapping[str, str | None],
        events: SimpleQueue[Any],
        reply: Callable[[messages.Reply], None],
    ) -> None:
        self._limit = limit
        self._fingerprint = fingerprint
        self._only_confined = only_confined
        self._embedded = fingerprint is None
        self._slot_environment = slot_environment
        self._events = events
        self._reply = reply
        self._slots: set[_Slot] = set()
        self._free: deque[_Slot] = deque()
        self._tasks: deque[messages.Task] = deque()
        self._values: dict[int, Any] = {}  # replaced, never changed, so a slot can tell that it is behind
        self._own_node = ray.get_runtime_context().get_node_id()
        self._nodes: set[str] = set()
        self._unanswered: set[str] = set()
        self._unconfined: set[str] = set()
        self._last_had_slots = time.monotonic()

    def serve(self) -> NoReturn:
        """Run tasks until the process ends, or raise `AleaError` when none can be run any more."""
        began = next_survey = time.monotonic()
        announced: int | None = None
        while True:
            if time.monotonic() >= next_survey:
                self._survey()
                self._ask_for_progress()
                next_survey = time.monotonic() + _SURVEY_SECONDS
            self._handle_event()
            while self._tasks and self._free:
                self._run(self._tasks.popleft(), self._free.popleft())
            ready = self._count_ready()
            if announced is None:
                # A cluster's CPUs may be taken by other jobs, so only its nodes are waited for.
                complete = ready == self._limit if self._embedded else not self._unanswered
                if not ready or not (complete or time.monotonic() - began > _STRAGGLER_SECONDS):
                    continue
            if ready != announced:
                announced = ready
                self._reply(messages.Slots(ready))

    def _count_ready(self) -> int:
        return sum(slot.node is not None for slot in self._slots)

    def _handle_event(self) -> None:
        try:
            event = self._events.get(timeout=_SURVEY_SECONDS)
        except Empty:
            return
        if isinstance(event, messages.Task):
            self._tasks.append(event)
        elif isinstance(event, messages.Value):
            self._values = {**self._values, event.number: ray.put(event.packed)}
        elif isinstance(event, messages.Forget):
            self._forget()
        else:
            event()

    def _forget(self) -> None:
        """A shard may take a minute, and the next job should not wait for one that nobody wants."""
        self._values = {}
        for task in [task for task in self._tasks if task.reports]:
            self._tasks.remove(task)
            self._reply(messages.Done(task.number, messages.pack_error(CancelledError())))
        for slot in self._slots:
            slot.is_wanted = False
        self._ask_for_progress()

    def _ask_for_progress(self) -> None:
        for slot in self._slots:
            if slot.reporting is not None and not slot.is_asked:
                slot.is_asked = True
                answer = slot.actor.progress.remote(slot.reporting, slot.is_wanted)
                self._when_done(answer, partial(self._progressed, slot.reporting, slot))

    def _progressed(self, number: int, slot: _Slot, answer: Future[int]) -> None:
        slot.is_asked = False
        with suppress(RayError):  # `_ran` hears of that too
            if slot.reporting == number:
                self._reply(messages.Progress(number, answer.result()))

    def _when_done(self, reference: Any, handle: Callable[[Future[Any]], None]) -> None:
        # The closure holds the reference: Ray may free a result that nobody refers to.
        reference.future().add_done_callback(
            lambda future, held=reference: self._events.put(partial(handle, future))
        )

    def _survey(self) -> None:
        """Check nodes that are new, and ask for the slots that are missing."""
        cpus = {node["NodeID"]: int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"]}
        if self._own_node not in cpus:
            raise WorkersError("Ray stopped on this machine. Check that it has enough memory, and try again.")
        for node in cpus.keys() - self._nodes:
            self._nodes.add(node)
            if cpus[node] and not self._embedded:
                self._unanswered.add(node)
                there = NodeAffinitySchedulingStrategy(node, soft=False)
                answer = _identify.options(scheduling_strategy=there).remote()
                self._when_done(answer, partial(self._node_answered, node))
        # Slots beyond the cluster's CPUs stay pending, which tells an autoscaler to add nodes.
        left_out = self._unconfined & cpus.keys() if self._only_confined else set()
        total = sum(count for node, count in cpus.items() if node not in left_out)
        if left_out and not total:
            raise WorkersError("No node of the cluster can confine bots. Add a Linux node with Landlock.")
        elsewhere = {_NODE_LABEL: f"!in({','.join(left_out)})"} if left_out else None
        wanted = min(self._limit, 2 * total + 1) if self._limit else max(1, total)
        for _ in range(wanted - len(self._slots)):
            slot = _Slot(_SlotActor.options(label_selector=elsewhere, max_concurrency=_THREADS).remote())
            self._slots.add(slot)
            self._when_done(slot.actor.start.remote(self._slot_environment), partial(self._started, slot))
        if self._count_ready():
            self._last_had_slots = time.monotonic()
        elif time.monotonic() - self._last_had_slots > _PATIENCE_SECONDS:
            raise WorkersError(
                f"Ray has had no free worker for {_PATIENCE_SECONDS} s. "
                "See with `ray status` whether a node has a free CPU."
            )

    def _node_answered(self, node: str, answer: Future[Any]) -> None:
        self._unanswered.discard(node)
        with suppress(RayError):  # the node is gone; if it is not, its slots are still checked
            self._admit(*answer.result())

    def _started(self, slot: _Slot, answer: Future[Any]) -> None:
        try:
            node, name, fingerprint, why_unconfined = answer.result()
        except RayError:
            self._drop(slot)
            return
        if self._admit(node, name, fingerprint, why_unconfined):
            slot.node = name
            self._free.append(slot)
        else:
            self._drop(slot)

    def _admit(self, node: str, name: str, fingerprint: str | None, why_unconfined: str | None) -> bool:
        """Whether the node may play."""
        if self._embedded:
            return True
        if fingerprint != self._fingerprint:
            has = f"has Alea {fingerprint}" if fingerprint else "has no Alea"
            raise WorkersError(
                f"Node {name} {has}, but this command started with {self._fingerprint}. "
                "Give every node the same version, and the same games in ALEA_GAMES. Then try again."
            )
        if why_unconfined and node not in self._unconfined:
            self._unconfined.add(node)
            risk = "Bots can use its files and network, so run only bots that you trust, or remove the node."
            outcome = "It is refused, and plays no games." if self._only_confined else risk
            self._reply(messages.Unconfined(f"Node {name} cannot confine bots: {why_unconfined}. {outcome}"))
        return not (why_unconfined and self._only_confined)

    def _run(self, task: messages.Task, slot: _Slot) -> None:
        # Inside a dict, references arrive as they are, and a worker fetches only those that it needs.
        values = None if slot.values_known is self._values else self._values
        slot.values_known = self._values
        slot.reporting, slot.is_wanted = task.number if task.reports else None, True
        result = slot.actor.run.remote(task.number, task.packed, values)
        self._when_done(result, partial(self._ran, task.number, slot))

    def _ran(self, number: int, slot: _Slot, result: Future[bytes]) -> None:
        slot.reporting = None
        try:
            packed = result.result()
        except RayError:
            self._drop(slot)
            self._reply(messages.Lost(number, str(slot.node)))
        else:
            self._free.append(slot)
            self._reply(messages.Done(number, packed))

    def _drop(self, slot: _Slot) -> None:
        self._slots.remove(slot)
        ray.kill(slot.actor)  # it may only be out of reach, and would keep its CPU

"""Who counts as one person, their turns at replays, and a gate without its store."""

import asyncio

import pytest

from sim.service.access import ORGANISER, VISITOR, OverLimitError, Viewer, issue
from sim.service.http.gate import Gate, person_of
from sim.service.play import replay_turns
from sim.service.play.replay_turns import ReplayTurns
from sim.service.settings import Settings
from sim.store import Store


def test_a_visitor_is_an_address_that_they_cannot_choose():
    def visitor(peer, forwarded=""):
        return person_of(VISITOR, {"x-forwarded-for": forwarded}, peer)

    one = visitor("192.0.2.1")
    assert one == visitor("192.0.2.1", "192.0.2.9") == visitor("::ffff:192.0.2.1") != visitor("192.0.2.2")
    assert one == visitor(None, "192.0.2.9, 192.0.2.1") != visitor(None, "nonsense") == visitor(None)
    assert visitor("2001:db8::1") == visitor("2001:db8::2") != visitor("2001:db8:0:1::1")
    ann = Viewer("author", "ann")
    assert person_of(ann, {}, "192.0.2.1") == person_of(ann, {}, "192.0.2.2") != one
    assert person_of(ORGANISER, {}, "192.0.2.1") is None


def test_a_persons_second_replay_waits_for_their_first_and_their_allowance_comes_back(monkeypatch):
    def give_up():
        raise TimeoutError

    def take(person):
        with turns.of(person, give_up):
            pass

    turns, clock = ReplayTurns(), [0]
    monkeypatch.setattr(replay_turns, "MOST_A_MINUTE", 2)
    monkeypatch.setattr(replay_turns, "monotonic", lambda: clock[0])
    with turns.of("ann", give_up):
        take("bob")
        with pytest.raises(TimeoutError):
            take("ann")
    with pytest.raises(OverLimitError, match="2 new replays a minute"):
        take("ann")
    clock[0] = 61
    take("ann")


def test_the_gate_stays_shut_while_the_store_cannot_tell_whether_it_needs_tokens(tmp_path):
    async def note(message):
        sent.append(message)

    store, sent = Store(tmp_path), []
    issue(store, ["ann"])
    store.database.write_bytes(b"")
    gate = Gate(None, Settings(store=store), is_open_to_others=True)
    asyncio.run(gate({"type": "http", "headers": [(b"host", b"alea.invalid")]}, None, note))
    assert (sent[0]["status"], str(tmp_path).encode() in sent[1]["body"]) == (503, False)

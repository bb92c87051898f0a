"""A page that is open while its run is played, stopped and resumed."""

import contextlib
import queue
import threading

import pytest

from sim.reports import run
from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament.play import storing
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, resume_run
from tests.support.browser import Tab, dashboard_of
from tests.support.plans import plan_run
from tests.support.waiting import PATIENCE_SECONDS

pytestmark = pytest.mark.slow

# At every frame that the browser paints, notes whether the chart is missing or has been dimmed.
WATCH_FRAMES = """() => {
    window.badFrames = [];
    const look = () => {
        const cells = document.querySelector('.heatmaplayer image');
        let opacity = 1;
        for (let node = cells; node; node = node.parentElement) opacity *= getComputedStyle(node).opacity;
        if (!cells?.getBoundingClientRect().width) badFrames.push('missing');
        else if (opacity < 1) badFrames.push('dimmed');
        requestAnimationFrame(look);
    };
    look();
}"""


@contextlib.contextmanager
def played_on_demand(folder):
    """Gives a function that lets the run go on to so many games. Leaving stops it."""
    limits, limit = queue.Queue(), 0

    def pause(games, total):
        nonlocal limit
        if limit <= games < total and (limit := limits.get(timeout=PATIENCE_SECONDS)) is None:
            raise KeyboardInterrupt

    def play():
        with contextlib.suppress(KeyboardInterrupt):
            resume_run(
                RunFolder(folder.store, folder.name), PlayContext(0, shard_games=300, on_progress=pause)
            )

    thread = threading.Thread(target=play)
    thread.start()
    try:
        yield limits.put
    finally:
        limits.put(None)
        thread.join()


def test_a_page_follows_its_run_without_flicker_and_then_falls_silent(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(storing.RunWriter, "_next_checkpoint", property(lambda _: 0, lambda *_: None), False)
    plan = plan_run("chip-trick", "random,lowest,ducker", Store(tmp_path), games=3000, seed=1)
    folder = RunFolder.create(Store(tmp_path), "live", plan.manifest, plan.copies())
    with dashboard_of(tmp_path) as (command, url):
        tab, sent = Tab(browser), []
        tab.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
        with played_on_demand(folder) as play_to:
            tab.visit(f"{url}/head-to-head")
            assert tab.answer == "No games have been played yet."
            play_to(300)
            tab.page.locator(".heatmaplayer image").first.wait_for()
            first = tab.drawn().choose("One bot against each rival", "lowest").answer
            assert "is being played" in tab.texts(".alea-warning")[0]
            tab.page.evaluate(WATCH_FRAMES)
            play_to(1500)
            tab.page.get_by_text(first).wait_for(state="detached")
        tab.page.get_by_text("the run has stopped. Go on with: alea resume live").wait_for()
        final = resume_run(folder, PlayContext(0)).head_to_head().filter(bot="lowest")
        tab.page.locator(".alea-warning").wait_for(state="detached")
        shown = zip(tab.drawn().column("Rival"), tab.column("Deals"), strict=True)
        assert dict(shown) == {pair["rival"]: f"{pair['deals']:,}" for pair in final.to_dicts()}
        assert tab.page.url.endswith("?run=live&bot=lowest")
        assert tab.page.evaluate("badFrames") == []

        assert len(sent) > 3
        sent.clear()
        tab.page.wait_for_timeout(5500)  # longer than the slowest polling
        assert (sent, "Traceback" in command.stderr) == ([], False)
        tab.page.close()


def test_a_look_at_a_run_tells_whether_it_is_played_and_never_turns_a_writer_away(tmp_path):
    folder = RunFolder.create(
        Store(tmp_path), "run", plan_run("chip-trick", None, Store(tmp_path)).manifest, {}
    )
    before = sorted(tmp_path.rglob("*"))
    assert "has stopped" in run.warnings(Results(folder))[0]
    assert sorted(tmp_path.rglob("*")) == before
    done = threading.Event()

    def keep_looking():
        while not done.is_set():
            folder.is_being_played()

    looker = threading.Thread(target=keep_looking)
    looker.start()
    try:
        for _ in range(5):
            with folder.writing():
                assert "is being played" in run.warnings(Results(folder))[0]
    finally:
        done.set()
        looker.join()
    assert not folder.is_being_played()

"""The table of decisions, made slowly from replays."""

from collections import Counter

from sim.replay.replayer import Replayer


def from_replays(run, games):
    ends = {(row["game"], row["seat"]): row for row in run.games().collect().to_dicts()}
    rows, made = [], Counter()
    with Replayer(run._results.folder) as replayer:
        for game in games:
            for step in replayer.replay(game, retrace=False).steps:
                if step.is_decision:
                    own = game, step.seat
                    end = {name: ends[own][name] for name in ("game", "seat", "bot", "win", "score")}
                    move = {"decision": made[own], "move": None if step.fault else step.move}
                    rows.append(end | move | step.before.view().as_dict())
                    made[own] += 1
    return rows

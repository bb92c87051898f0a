import sim
from sim.reports import run
from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament.results import Results


def test_only_an_unfinished_run_says_that_the_strongest_is_not_yet_clear(tmp_path):
    sim.run("chip-trick", "random,highest", games=6, seed=1, name="few", workers=0, results=tmp_path)
    folder = RunFolder(Store(tmp_path), "few")
    finished = run.verdict(Results(folder))
    assert finished.headline == "It is not clear which bot is the strongest"
    assert finished.detail.startswith("In these games, ")

    longer = {"deals": 2 * folder.manifest.deals, "games": 2 * folder.manifest.games}
    folder.replace_manifest(folder.manifest.model_copy(update=longer))
    unfinished = run.verdict(Results(folder))
    assert unfinished.headline == "It is not yet clear which bot is the strongest"
    assert unfinished.detail.startswith("So far, ")

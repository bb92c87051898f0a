from sim.store import Store
from sim.store.registry import Registry
from sim.store.versions import versions_of
from tests.support.plans import plan_run


def test_versions_come_from_the_registry_and_the_runs_and_another_authors_are_left_out(tmp_path):
    manifest, registry = plan_run("chip-trick", "random", Store(tmp_path)).manifest, Registry(Store(tmp_path))

    def version(digit, author):
        changes = {"version": digit * 64, "author": author, "builtin": False}
        return manifest.bots[0].model_copy(update=changes)

    def run_of(*bots):
        return manifest.model_copy(update={"bots": bots, "labels": [f"at {bot.version[0]}" for bot in bots]})

    old, new, draft, rivals = version("1", "ann"), version("2", "ann"), version("3", ""), version("4", "bo")
    for bot in (old, new, rivals):
        registry.add(bot, {"bot.py": b""})
    runs = {"spring": run_of(old, rivals), "trial": run_of(old, draft), "built-in": manifest}
    found = versions_of(new, registry.versions(), runs)
    assert [(each.bot, each.standing, each.runs) for each in found] == [
        (new, "current", []),
        (old, "replaced", [("spring", "at 1"), ("trial", "at 1")]),
        (draft, "", [("trial", "at 3")]),
    ]
    registry.retire(("chip-trick", "ann", "random"))
    assert {each.standing for each in versions_of(new, registry.versions(), {})} == {"retired"}

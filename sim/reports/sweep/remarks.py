"""What to know about a sweep: its setting, its warnings and its notes."""

from sim.phrases import assigned, counted, listed
from sim.reports import balance, run
from sim.store.manifest import Note
from sim.studies.sweep.results import COMPLETE, SweepResults, VariantResults
from sim.tournament.commands import command_for


def setting(sweep: SweepResults) -> str:
    """What the variants have in common."""
    manifest, varied = sweep.first.manifest, sweep.first.values
    table = [] if "players" in varied else [counted(manifest.players, "player")]
    rules = assigned({name: value for name, value in manifest.changed_rules.items() if name not in varied})
    return ", ".join([sweep.game.title, *table, *rules, counted(len(sweep.variants), "variant")])


def weak_play(sweep: SweepResults) -> str:
    return balance.weak_play(sweep.first.manifest) if sweep.is_about_rules else ""


def progress_warning(sweep: SweepResults) -> str:
    done = sum(variant.state == COMPLETE for variant in sweep.variants)
    return f"Only {done} of {len(sweep.variants)} variants are played and compared."


def warnings(sweep: SweepResults, with_progress: bool = True) -> list[str]:
    found = []
    if with_progress and sweep.state != COMPLETE:
        way_on = f"If no command is playing the sweep, go on with: {command_for('resume', sweep.folder)}"
        found.append(f"{progress_warning(sweep)} {way_on}")
    for variant in sweep.variants:
        results = variant.results
        if results and results.is_complete:
            own = run.warnings(results)
        else:
            damaged = results.stored_shards.damaged if results else []
            own = [f"Shard {shard} of {variant.run_name} is damaged or missing." for shard in damaged[:3]]
        found += [f"With {variant.label}: {warning}" for warning in [variant.problem, *own] if warning]
    return found


def notes(sweep: SweepResults) -> list[Note]:
    """What pairing did, and what holds for the variants' runs."""
    found = []
    if narrowing := sweep.narrowing(at_same_size=True):
        found.append(f"Variants with the same number of players met the same luck. {_gain(*narrowing)}")
    if narrowing := sweep.narrowing(at_same_size=False):
        found.append(
            f"Variants with different numbers of players share only part of their luck. {_gain(*narrowing)} "
            "The number of players alone changes how often a seat or a bot wins, so that is not marked."
        )
    told = [Note(text=text) for text in found]
    for note in dict.fromkeys(note for variant in sweep.variants for note in variant.manifest.notes):
        holders = [variant for variant in sweep.variants if note in variant.manifest.notes]
        if len(holders) < len(sweep.variants):
            note = Note(text=f"With {_common(sweep, holders)}: {note.text}", audience=note.audience)
        told.append(note)
    return told


def _common(sweep: SweepResults, some: list[VariantResults]) -> str:
    """The values that set these variants apart from the others."""
    for name in sweep.first.values:
        values = dict.fromkeys(variant.values[name] for variant in some)
        if sum(variant.values[name] in values for variant in sweep.variants) == len(some):
            return f"{name}={' or '.join(map(str, values))}"
    return listed([variant.label for variant in some], 2)


def _gain(typical: float, best: float) -> str:
    if best < 1.05:
        return "That did not make the differences more precise."
    usual = "usually no wider, and" if typical < 1.05 else f"usually {typical:.1f} and"
    return f"Without that, the ranges would be {usual} at most {best:.1f} times as wide."

"""The commands that look after a store."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from sim.cli import CHECK_FAILED, flags
from sim.cli.output import print_json, say, status_line, warn
from sim.paths import user_path
from sim.phrases import counted, listed
from sim.store import Store

if TYPE_CHECKING:
    from sim.service.upkeep.backup import Backup
    from sim.service.upkeep.doctor import Examination


def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="Ends in .tar.gz, .tgz, .tar or .zip.")],
    force: Annotated[bool, Option("--force", help="Replace FILE if it exists.")] = False,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Write the whole store to one archive, also while the service runs."""
    from sim.service.upkeep.backup import back_up

    store, file = Store.named(results), user_path(file)
    with status_line("Backing up"):
        made = back_up(store, file, force)
    if as_json:
        print_json({"store": str(store), "file": str(file), **made._asdict()})
        return
    contents = listed(_contents(made) + (["the service's records"] if made.service else []))
    say(f"Wrote {contents} to {file} ({max(made.bytes / 1e6, 0.1):,.1f} MB).", "bold")
    say("Keep it private: it holds every bot's source, and the seeds of games that are still to be played.")
    say("To restore it, unpack it into an empty folder, and name that with --results.")
    if made.left_out:
        warn(f"Left out, because Alea did not write them: {listed(made.left_out, most=5)}.")


def _contents(store: "Backup | Examination") -> list[str]:
    return [
        counted(store.bot_versions, "bot version"),
        counted(store.runs, "run"),
        counted(store.sweeps, "sweep"),
    ]


def doctor(
    dry_run: Annotated[bool, Option("--dry-run", help="Only name what is wrong, and mend nothing.")] = False,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Check this machine and the store, and mend what can be mended without losing anything."""
    from sim.service.upkeep.doctor import examine

    store = Store.named(results)
    with status_line("Checking") as show:
        found = examine(store, not dry_run, lambda kind: show(f"Checking: {kind}"))
    if as_json:
        problems = [
            {
                "kind": p.kind,
                "path": p.path,
                "message": p.message,
                "mendable": bool(p.mend),
                "mended": p.is_mended,
            }
            for p in found.problems
        ]
        counts = {"bot_versions": found.bot_versions, "runs": found.runs, "sweeps": found.sweeps}
        state = {"sound": found.is_sound, "exists": found.has_store, "served": found.is_served}
        print_json({"store": str(store), **state, **counts, "problems": problems})
    else:
        _show(found, store)
    if not found.is_sound:
        raise Exit(CHECK_FAILED)


def _show(found: "Examination", store: Store) -> None:
    say("Checked this machine: confinement, the cache, locks and free space.")
    if found.has_store:
        say(f"Checked {store}: {listed(_contents(found))}.")
    else:
        say(f"There is no store in {store}. To check one, name it with --results.")
    if found.is_served:
        say("A service is running on it.")
    for problem in found.problems:
        if problem.is_mended:
            say(f"Mended: {problem.message}", "green")
        else:
            say(f"{'Can be mended' if problem.mend else 'Problem'}: {problem.message}", "red")
    left = sum(not problem.is_mended for problem in found.problems)
    if left:
        say(f"{counted(left, 'problem')} {'is' if left == 1 else 'are'} left.", "bold")
    else:
        say("Everything was mended." if found.problems else "Nothing is wrong.", "bold")

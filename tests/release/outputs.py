"""What real commands print with `--json`, and the columns of the files and frames that Alea gives."""

import contextlib
import io
import json
import shlex
import shutil
from collections import defaultdict
from pathlib import Path
from unittest import mock

import polars as pl

import sim
from sim import cli
from tests.support.bot_files import bot_source

STORES = Path(__file__).parents[1] / "store"
_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "text", list: "list", dict: "object"}
# The keys of these objects are data, such as the kinds of the faults that happened.
_MAPS = ("fault_kinds", "tables[].rules")

_FILES = {
    "roster.txt": "name\nAnn\nBob\nCy\n",
    "broken.py": bot_source("broken", "raise ValueError"),
    "shaky.py": bot_source("shaky", "return 62 if rng.random() < 0.01 else view.legal[0]", game="216"),
    "timed.py": bot_source("timed", "time.time()\nreturn view.legal[0]", top="import time"),
    "columns.py": """
import json
from sim import bot

def tell(views, rng):
    def columns(kind, prefix):
        for name in kind.names:
            if kind[name].base.names:
                yield from columns(kind[name].base, f"{prefix}{name}.")
            else:
                yield prefix + name, [kind[name].base.kind, kind[name].shape]
    print(json.dumps(dict(columns(views.dtype, "")), separators=",:"))
    return rng.choice(views["legal"])

@bot("chip-trick", batch=True)
def chips(views, rng):
    return tell(views, rng)

@bot("216", batch=True)
def dice(views, rng):
    return tell(views, rng)
""",
}

_HERE = "--seed 1 --workers 0"
# In this order, in one store. Commands with the same title add up to one set of fields.
# The faulty bots are there to fill the lists of warnings, whose items would otherwise have no type.
_COMMANDS = (
    ("new", "new chip-trick mine.py"),
    ("run", f"run chip-trick --bots careful,random,lowest,broken.py --games 600 --name chips {_HERE}"),
    ("run 216", f"run 216 --bots hasty,random --games 200 --name dice {_HERE}"),
    ("resume", "resume chips --games 660 --workers 0"),
    ("report", "report chips"),
    ("report --html", "report dice --html dice.html"),
    ("export", "export chips games.parquet"),
    ("export", "export chips games.csv"),
    ("export", "export chips moves.parquet --moves 0-2"),
    ("sweep", f"sweep chip-trick --vary limit=21,24 --bots careful,random --games 300 --name two {_HERE}"),
    ("sweep 216", f"sweep 216 --vary target=20,30 --bots hasty,shaky.py --games 40 {_HERE}"),
    ("resume SWEEP", "resume two --games 360 --workers 0"),
    ("report SWEEP", "report two"),
    ("runs", "runs"),
    ("tune", f"tune 216 --out deck.csv --bots hasty,shaky.py --games 100 {_HERE}"),
    ("duel", "duel chip-trick careful random --games 600 --seed 1"),
    ("duel", "duel chip-trick broken.py random --games 60 --seed 1"),
    ("duel", "duel 216 hasty thrifty --games 2000 --seed 1"),
    ("duel", "duel chip-trick timed.py random --games 600 --seed 1"),
    ("check, failed", "check broken.py"),
    ("submit", "submit mine.py --author Cy"),
    ("bots", "bots --versions"),
    ("retire", "retire Cy/mine"),
    ("demo", "demo --no-dashboard --games 30 --workers 0"),
    ("replay", "replay house 0 --seat 0"),
    ("replay", "replay house FORFEITED"),
    ("replay --coach", "replay house 1 --coach"),
    ("invite", "invite Dee"),
    ("invite", "invite --roster roster.txt --out tokens.csv"),
    ("invite --list", "invite --list"),
    ("invite --revoke", "invite Bob --revoke"),
    ("invite", "invite --roster roster.txt --out none.csv"),
    ("contest create", "contest create Next chip-trick --roster roster.txt --deadline +1h"),
    ("contest extend", "contest extend Next --until +2h --author Ann"),
    ("contest close", "contest close Next"),
    ("contest show", "contest show Cup"),
    ("contest list", "contest list"),
    ("contest sheet", "contest sheet Cup sheet.csv"),
)


class Fields:
    """For each path into some JSON values, such as `bots[].elo`, the types that were found there."""

    def __init__(self):
        self._types = defaultdict(set)

    def add(self, path, value):
        self._types[path].add("null" if value is None else _JSON_TYPES[type(value)])
        if isinstance(value, list) or (isinstance(value, dict) and path.endswith(_MAPS)):
            for item in value.values() if isinstance(value, dict) else value:
                self.add(f"{path}[]", item)
        elif isinstance(value, dict):
            for name, item in value.items():
                self.add(f"{path}.{name}", item)

    def facts(self):
        return {path: {"types": sorted(types)} for path, types in self._types.items()}


def alea(line):
    """Its exit status and its JSON. In this process, since a new one would take seconds to start."""
    printed, errors = io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.argv", ["alea", *shlex.split(line), "--json"]),
        mock.patch("signal.signal"),
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(errors),
    ):
        try:
            cli.main()
        except SystemExit as ended:
            status = ended.code
    assert printed.getvalue(), f"`alea {line}` printed no JSON: {errors.getvalue()}"
    return status, json.loads(printed.getvalue())


def outputs(folder):
    with contextlib.chdir(folder):
        shutil.copytree(STORES / "format_1_service", "results")
        shutil.copytree(STORES / "format_1" / "runs" / "house", "results/runs/house")
        for name, text in _FILES.items():
            Path(name).write_text(text)
        return _printed() | _columns() | _batch_views() | _built_in_bots()


def _printed():
    forfeited = sim.open_run("house").games().filter("fault").collect()["game"].min()
    fields, statuses = Fields(), {}
    for title, line in _COMMANDS:
        status, value = alea(line.replace("FORFEITED", str(forfeited)))
        statuses[f"alea {title}: exit status"] = {"value": status}
        fields.add(f"alea {title}: json", value)
    fields.add("Run.report()", sim.open_run("chips").report())
    return statuses | fields.facts()


def _columns():
    run = sim.open_run("chips")
    frames = {
        "alea export": pl.read_parquet("games.parquet"),
        "alea export --moves": pl.read_parquet("moves.parquet"),
        "Run.games()": run.games().collect(),
        "Run.leaderboard()": run.leaderboard(),
        "sim.rate()": sim.rate(run.games()),
    }
    files = {
        "alea export, as CSV": "games.csv",
        "alea tune --out": "deck.csv",
        "alea invite --out": "tokens.csv",
        "alea contest sheet": "sheet.csv",
    }
    facts = {}
    for title, frame in frames.items():
        for name, kind in frame.schema.items():
            facts[f"{title}: column {name}"] = {"types": [_JSON_TYPES[kind.to_python()]]}
    for title, file in files.items():
        facts |= {f"{title}: column {name}": {} for name in pl.read_csv(file, infer_schema=False).columns}
    return facts


def _batch_views():
    """As a batch bot in a run is given them."""
    facts = {}
    for game, function in (("chip-trick", "chips"), ("216", "dice")):
        sim.run(game, f"columns.py:{function}", 1, seed=1, name=f"batch-{function}", workers=0)
        _, replay = alea(f"replay batch-{function} 0")
        told = next(step["output"] for step in replay["steps"] if step["output"])
        for name, (kind, shape) in json.loads(told).items():
            facts[f"batch views of {game}: {name}"] = {"dtype": kind, "shape": shape}
    return facts


def _built_in_bots():
    _, listed = alea("bots")
    return {
        f"built-in bot of {each['game']}: {each['name']}": {} for each in listed["bots"] if each["builtin"]
    }

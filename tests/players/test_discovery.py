import pytest

from sim.players.bot_function import BotFunction, LoadFailure
from sim.players.bundle import Bundle, read_bundle
from sim.players.discovery import discover
from sim.players.limits import Limits
from tests.players.table import ask, bundle, lowest_moves, source

LOWEST = "return view.legal[0]"


def failure(text, limits=None):
    (result,) = discover([bundle(text) if isinstance(text, str) else text], limits or Limits())
    assert isinstance(result, LoadFailure), result
    assert "\n" not in result.message
    assert "alea-bots" not in result.message + result.traceback
    return result


@pytest.mark.usefixtures("either_system")
def test_every_bot_of_a_file_is_described():
    second = '@bot("216", batch=True)\ndef other(views, rng): ...\nalias = mine\ndef helper(view, rng): ...'
    files = bundle(source(f'"""Plays\nlow.\x1b[2J\n\nMore."""\n{LOWEST}', second))
    assert discover([files], Limits()) == [
        [
            BotFunction("mine", "chip-trick", "plain", r"Plays low.\x1b[2J", files.content_hash, "mine"),
            BotFunction("other", "216", "batch", "", files.content_hash, "other"),
        ]
    ]


def test_an_imported_bot_counts_only_where_the_entry_file_defines_none():
    model = source(LOWEST, name="model")
    bundles = [bundle(source(LOWEST, "from rival import model"), rival=model)]
    bundles.append(bundle("from rival import model", rival=model))
    assert [[bot.name for bot in bots] for bots in discover(bundles, Limits())] == [["mine"], ["model"]]


def test_results_keep_the_order_of_the_bundles():
    bundles = [bundle(source(LOWEST, name=f"bot{n}") if n % 3 else "1 / 0") for n in range(12)]
    names = [found[0].name if isinstance(found, list) else None for found in discover(bundles, Limits())]
    assert names == [f"bot{n}" if n % 3 else None for n in range(12)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x = 1\ndef broken(:\n", "mine.py:2 SyntaxError"),
        ("x = 1\nimport no_such_module", "mine.py:2 ModuleNotFoundError: No module named 'no_such_module'"),
        ("import sys\nsys.exit()", "mine.py:2 called sys.exit() while loading"),
        ("import os\nos._exit(3)", "mine.py: ended its process with exit status 3"),
        ("import ctypes\nctypes.string_at(0)", "mine.py:2 crashed (SIGSEGV)"),
        ("x = 1\ninput()", "mine.py:2 EOFError"),
        ("x = 1\nraise KeyboardInterrupt", "mine.py:2 KeyboardInterrupt"),
        ("x = 1\nraise ValueError('a\\nb\\x07')", r"mine.py:2 ValueError: a b\x07"),
        ("def mine(view, rng): ...", "mine.py: there is no bot"),
        (
            "from sim import bot\n@bot('chess')\ndef mine(view, rng): ...",
            "mine.py:2 UnknownNameError: Unknown game",
        ),
        (source(LOWEST, name="House"), "mine.py:2 the name 'House' is reserved"),
        (source(LOWEST).replace("view, rng", "view"), "mine.py:2 mine must take two arguments"),
        (source("yield 1"), "mine.py:2 mine must return its move"),
    ],
)
def test_a_failure_names_file_line_and_cause(text, said):
    assert failure(text).message.startswith(said)


def test_a_failure_in_an_own_module_names_that_module():
    failed = failure(bundle("print('hello')\nimport utils", utils="x = 1\ny = (\n"))
    assert failed.message.startswith("utils.py:2 SyntaxError")
    assert 'File "bot.py", line 2' in failed.traceback
    assert failed.output == "hello\n"


def test_a_file_in_another_encoding_is_told_to_be_saved_as_utf8():
    assert "UTF-8" in failure(Bundle({"a.py": "x = 1\n\n# 日本語".encode("shift-jis")}, "a.py")).message


@pytest.mark.usefixtures("either_system")
@pytest.mark.parametrize(("line", "cause"), [("while True: pass", "CPU"), ("time.sleep(10**6)", "waited")])
def test_an_import_that_never_ends_is_stopped_at_its_line(line, cause):
    files = Bundle({"私の bot.py": f"import time\n{line}".encode()}, "私の bot.py")
    message = failure(files, Limits(load_time=0.3)).message
    assert message.startswith("私の bot.py:2 ")
    assert cause in message


def test_compiling_has_a_limit_of_its_own():
    files = bundle(source("return view.legal[0]  # a version whose code is not kept", form="compiled"))
    assert "CPU time" in failure(files, Limits(load_time=0.05)).message


@pytest.mark.parametrize(
    ("body", "top", "said"),
    [
        ("x = 1\nreturn TABLE[x]", "TABLE = {}", "mine.py:5 mine cannot be compiled: `TABLE` is an empty"),
        ("x = 1\nreturn view.lgeal[0]", "", "mine.py:5 mine cannot be compiled: a view has no `.lgeal`"),
        ("return helper(1)", "def helper(x):\n    return open(x)", "mine.py:6 mine cannot be compiled"),
        ("return view.legal[0] / 1", "", "mine.py:2 mine cannot be compiled: a move is an int"),
        ("x = 1\nimport math\nreturn x", "", "mine.py:5 mine cannot be compiled: an import must be"),
    ],
)
def test_a_bot_that_cannot_be_compiled_is_told_the_line_and_why(body, top, said):
    assert failure(source(body, top, "compiled")).message.startswith(said)


@pytest.mark.usefixtures("either_system")
def test_bom_crlf_japanese_and_spaces_load(tmp_path, table):
    path = tmp_path / "my bots" / "私の bot.py"
    path.parent.mkdir()
    path.write_bytes(source(f"# 一番低いチップ\n{LOWEST}").replace("\n", "\r\n").encode("utf-8-sig"))
    assert ask(table.host(read_bundle(path))) == (lowest_moves(40), {})


def test_each_bundle_gets_its_own_modules_and_data(table):
    text = source("return view.legal[utils.END + int(open('shift.txt').read())]", "import utils")
    low, high = (
        Bundle({"bot.py": text.encode(), "utils.py": utils, "shift.txt": b"-1"}, "bot.py")
        for utils in (b"END = 1", b"END = 0")
    )
    (low_moves, _), (high_moves, faults) = ask(table.host(low)), ask(table.host(high))
    assert low_moves == lowest_moves(40)
    assert not faults
    assert all(high > low for high, low in zip(high_moves, low_moves, strict=True))


def test_a_file_called_random_still_gets_the_standard_library(table):
    text = source("return random.choice(view.legal[:1])", "import random, statistics")
    assert ask(table.host(Bundle({"random.py": text.encode()}, "random.py"))) == (lowest_moves(40), {})


def test_an_own_module_with_a_standard_name_is_the_bots_alone(table):
    text = source(
        "assert statistics.mean([1, 3]) == 2 and not hasattr(statistics.random, 'pick')\n"
        "return random.choice([pick(view)])",
        "import random, statistics\nfrom random import pick",
    )
    files = bundle(text, random="import random\ndef pick(view): return random.choice(view.legal[:1])")
    assert ask(table.host(files)) == (lowest_moves(40), {})


def test_two_bots_of_one_name_stay_apart(table):
    first, second = (table.enter(source(f"return view.legal[{end}]", name="random")) for end in (0, -1))
    assert first != second
    assert ask(table.pool.policy(first, 0)) != ask(table.pool.policy(second, 0))

"""Only the defaults change in a bot's source."""

import codecs

import pytest

from sim.studies.bot_tuning.defaults import DefaultNotFoundError, with_defaults

VALUES = {"fear": -3.5, "on": True}

# Each default stands as «old».
SOURCES = {
    "comments": "def wary(v, r,  # fear=1\n  fear = «1.0» ,  # ü\n top=0x10, on=«False»): 'fear=1.0'\n",
    "expressions": "FEAR = 2\ndef wary(v, r, fear: float = («FEAR *\n 2»), on=«not FEAR»): return FEAR\n",
    "keyword only": "def wary(view, rng, /, é='é', *, needed, fear=«-1e3», on: bool = «False»): ...",
    "namesakes": "def wary(fear=1): ...\ndef other(fear=2): ...\ndef wary(v, r, fear=«3», on=«0»): ...\n",
    "under an if": "if True:\n\tdef wary(v, r, fear=«3», on=«0»):\n\t\tdef wary(fear=4): ...\n",
    "assigned": "def choose(v, r, fear=«1», on=0): ...\nwary = bot('216')(partial(choose, on=«1»))\n",
    "class": "class wary:\n  fear: float = 7\n  def see(self, on=1): ...\n"
    "  def __init__(self, fear=«1», *, on=«0»): ...\n",
    "dataclass": "class wary:\n  fear: float = «1.0»\n  on: bool = field(repr=0, default=«False»)\n",
    "inherited": "class Base:\n  fear: float = «1.0»\n  on: int = 1\nclass wary(Base):\n  on: int = «0»\n",
}


def before_and_after(marked):
    start, _, middle, _, end = marked.replace("»", "«").split("«")
    return marked.replace("«", "").replace("»", ""), f"{start}-3.5{middle}True{end}"


@pytest.mark.parametrize("marked", SOURCES.values(), ids=SOURCES)
@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: f"# coding: latin-1\n\f\n{text}".encode("latin-1"),
    ],
    ids=["plain", "windows", "latin-1"],
)
def test_nothing_but_the_defaults_changes(marked, saved):
    before, after = map(saved, before_and_after(marked))
    assert with_defaults({"wary.py": before}, "wary.py", "wary", VALUES) == {"wary.py": after}


def test_a_bot_is_followed_into_the_module_that_defines_it():
    before, after = before_and_after("def think(v, r, fear=«1», on=«0»): ...")
    others = {"bot.py": b"from own.mind import think as wary", "old.py": b"print 'x'", "data.bin": b"\xff"}
    files = with_defaults(others | {"own/mind.py": before.encode()}, "bot.py", "wary", VALUES)
    assert files == others | {"own/mind.py": after.encode()}


def test_a_default_that_a_factory_gives_is_not_found():
    source = b"def make(fear=1.0): ...\nwary = make()\nwary = bot('216')(wary)"
    with pytest.raises(DefaultNotFoundError):
        with_defaults({"bot.py": source}, "bot.py", "wary", {"fear": 2.0})

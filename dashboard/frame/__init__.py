"""What stands around every page: the menu, the choice of a run, and what to know about that run."""

from pathlib import Path

LOGO = Path(__file__).with_name("logo.svg").read_text(encoding="utf-8")
STYLE = Path(__file__).with_name("style.css")

"""Follows a page as a reader would, with fewer games."""

import csv
import doctest
import re
import runpy
import shlex
import signal
import sys
from pathlib import Path

import typer

from sim.cli.app import app
from tests.docs.blocks import CLONE
from tests.support.browser import free_port, url_printed_by
from tests.support.processes import ALEA, Command, run
from tests.support.service import request
from tests.support.waiting import wait_until

_USUAL_ADDRESS = "http://127.0.0.1:8501"
_ALEA = typer.main.get_command(app)
_SERVERS = ("dashboard", "serve", "demo")
# Added to each command that takes them. The last value of a flag counts.
_CHEAPER = {"--games": 30, "--workers": 0, "--placement-games": 6}
_CHEAPER_FOR = {
    "duel": {"--games": 2000, "--precision": 150},
    "diagnose": {"--games": 3000, "--workers": 0},
    "tune-bot": {},  # the guide gives it few games already
    "resume": {"--games": 60, "--workers": 0},
    "export": {},  # its --games lists games, and is no count
}


def command_named(words):
    """The command that the words after `alea` begin with, or None."""
    command = _ALEA
    for word in words:
        if hasattr(command, "commands") and not word.startswith("-"):
            command = command.commands.get(word)
    return command


def flags_of(command):
    return {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}


def commands_in(block):
    return [words for line in block.text.splitlines() if (words := shlex.split(line, comments=True))]


def _without_numbers(text):
    return re.sub(r"\d+([.,]\d+)*", "0", " ".join(text.split()))


class Reader:
    """`alea` runs in this process, which spares each command its imports. A server gets its own."""

    def __init__(self, alea, monkeypatch, exits):
        self._alea, self._monkeypatch, self._exits = alea, monkeypatch, exits
        self._server, self._address, self._latest = None, _USUAL_ADDRESS, ""
        self.names = {"__name__": "__main__"}  # what the page's Python has defined
        self.transcript = []  # each command's words, and what it printed
        for folder in ("examples", "tests"):  # for the steps that are done in a clone
            Path(folder).symlink_to(CLONE / folder)

    def follow(self, blocks):
        for block in blocks:
            try:
                self._follow(block)
            except Exception as error:
                error.add_note(f"In the block at {block.place}.")
                raise
        if self._server:
            self._server.send(signal.SIGINT)
            assert self._server.wait().returncode == 130
        tested = {words[1] for words, _ in self.transcript if words[0] == "pytest"}
        assert {file.name for file in Path().glob("test_*.py")} == tested

    def _follow(self, block):
        match block.mark, block.language:
            case "not run", _ if block.argument:
                pass
            case "file", _:
                Path(block.argument).write_text(block.text, "utf-8")
            case "quoted from", _:
                assert block.text in (CLONE / block.argument).read_text("utf-8")
            case "output", _:
                assert _without_numbers(block.text) in _without_numbers(self._latest), self._latest
            case "" | "repeat", "sh":
                self._latest = "".join(self._succeed(words, block) for words in commands_in(block))
            case "", "python":
                self._run_python(block)
            case "", "pycon":
                session = doctest.DocTestParser().get_doctest(block.text, {}, block.place, None, 0)
                assert doctest.DocTestRunner().run(session) == (0, block.text.count(">>> "))
            case _:
                raise AssertionError("Nothing tests this block. tests/docs/blocks.py says how to mark it.")

    def _run_python(self, block):
        if named := re.match(r"# (\w+\.py)\n", block.text):
            Path(named[1]).write_text(block.text, "utf-8")
            if not named[1].startswith("test_"):
                self.names |= runpy.run_path(named[1])
        else:
            exec(compile(block.text, block.place, "exec"), self.names)

    def _succeed(self, words, block):
        words = [self._filled_in(word) for word in words]
        if block.mark == "repeat":
            wait_until(lambda: self._run(words)[0] == 0, describe=lambda: self._run(words)[1])
            printed = ""
        else:
            status, printed = self._run(words)
            assert status == 0, f"{shlex.join(words)}\n{printed}"
        self.transcript.append((words, printed))
        return printed

    def _filled_in(self, word):
        """The server has a free port, and ANNS_TOKEN stands for Ann's token in tokens.csv."""
        if owner := re.fullmatch(r"([A-Z]+)S_TOKEN", word):
            rows = csv.DictReader(Path("tokens.csv").read_text("utf-8-sig").splitlines())
            (token,) = (row["token"] for row in rows if row["author"].upper().startswith(owner[1]))
            return token
        return word.replace(_USUAL_ADDRESS, self._address)

    def _run(self, words):
        match words:
            case ["alea", *rest]:
                return self._run_alea(rest)
            case ["export", setting]:
                self._monkeypatch.setenv(*setting.split("="))
                return 0, ""
            case ["python", *rest]:
                words = [sys.executable, *rest, *(["--games", 10] if "--games" in rest else [])]
            case ["pytest", *rest]:
                words = [sys.executable, "-m", "pytest", *rest]
        done = run(words, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1, "no_proxy": "127.0.0.1"})
        return done.returncode, done.stdout + done.stderr

    def _run_alea(self, words):
        settings = _CHEAPER_FOR.get(words[0], _CHEAPER) | ({} if "--seed" in words else {"--seed": 1})
        taken = flags_of(command_named(words))
        words = [*words, *(part for pair in settings.items() if pair[0] in taken for part in pair)]
        if words[0] in _SERVERS:
            return self._serve(words)
        if "--debug" in words:  # it loads the bot into its own process, and reads the keyboard
            done = run(["sh", "-c", r'printf "p view\nq\n" | "$@"', "sh", ALEA, *words])
            return done.returncode, done.stdout + done.stderr
        status, printed, errors = self._alea(*words)
        return status, printed + errors

    def _serve(self, words):
        assert not self._server, "The page's first server still has the port."
        self._server = self._exits.enter_context(Command([ALEA, *words, "--port", free_port()]))
        self._address = url_printed_by(self._server)
        assert request(self._address, "/").status == 200
        return 0, self._server.stdout

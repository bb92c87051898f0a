"""Speed through Ray and into Parquet, against the C ceiling and OpenSpiel."""

import tempfile
from pathlib import Path

from tests.benchmarks.measuring import measured, on_one_core
from tests.benchmarks.rivals import ceiling_games_a_second, open_spiel_decisions_a_second

BOT = 'from sim import bot\n@bot("chip-trick"{})\ndef mine(view, rng):\n    return rng.choice(view.legal)\n'


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "plain.py").write_text(BOT.format(""))
        (folder / "compiled.py").write_text(BOT.format(", compiled=True"))

        def play(game, bots, games, workers=1):
            return measured(
                "run", game, "--bots", bots, "--games", games, "--workers", workers, "--results", folder
            )

        for game, bot in (("chip-trick", "random"), ("216", "hasty")):
            play(game, bot, 1, workers=0)  # compiles
        with on_one_core():
            ceiling = ceiling_games_a_second(folder)
            yield "C ceiling", f"{ceiling:,.0f} games/s", ""
            chips = play("chip-trick", "random", "5M").games_a_second
            result = f"{chips:,.0f} games/s, 1/{ceiling / chips:.1f} of C"
            yield "Chip Trick, 3 `random`, one core", result, "1/5; the goal is 1/2"
            dice = play("216", "hasty", "5M").games_a_second
            result = f"{dice:,.0f} games/s, {dice / chips:.2f} times Chip Trick"
            yield "216, 2 `hasty`, one core", result, "no slower"
            for form, games, language, target in (
                ("compiled", "2M", "C++", "1/9 of C; the goal is 1/5"),
                ("plain", "150k", "Python", "3.5; the goal is 5"),
            ):
                theirs = open_spiel_decisions_a_second(in_python=form == "plain")
                yield f"OpenSpiel, {language} bots", f"{theirs / 1e6:.2f} M decisions/s", ""
                played = play("chip-trick", folder / f"{form}.py", games)
                ours, share = played.decisions_a_second, ceiling / played.games_a_second
                result = f"{ours / 1e6:.2f} M decisions/s, {ours / theirs:.1f} times; 1/{share:.1f} of C"
                yield f"a user's {form} bot, confined, one core", result, target
        one, two = (
            play("chip-trick", "random", f"{5 * workers}M", workers).games_a_second for workers in (1, 2)
        )
        yield "2 workers against 1", f"{two:,.0f} against {one:,.0f} games/s, {two / one:.2f} times", "1.7"
        both = ceiling_games_a_second(folder, copies=2)
        yield "2 copies of the C ceiling against 1", f"{both / ceiling:.2f} times", ""

"""The built-in bots of Close Call."""

from sim import bot


@bot("close-call", compiled=True)
def random(view, rng):
    """Picks evenly among the legal moves."""
    return rng.choice(view.legal)


@bot("close-call", compiled=True)
def steady(view, rng):
    """Expects three and a half of every other die."""
    expected, best = view.die + 3.5 * (len(view.calls) - 1), view.legal[0]
    for call in view.legal:
        if abs(call - expected) < abs(best - expected):
            best = call
    return best

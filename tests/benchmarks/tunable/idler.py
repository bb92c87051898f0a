"""One parameter is never read. The other shifts the random numbers: other games, but the same strength."""

from sim import bot


@bot("chip-trick", compiled=True, tune={"unused": (0.0, 10.0), "shift": (0.0, 1.0)})
def idler(view, rng, unused=5.0, shift=0.3):
    if view.taking:
        return view.legal[0]
    return view.legal[int((rng.random() + shift) % 1 * len(view.legal))]

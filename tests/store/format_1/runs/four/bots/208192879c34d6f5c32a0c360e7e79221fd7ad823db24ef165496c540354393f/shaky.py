from sim import bot


@bot("chip-trick")
def shaky(view, rng):
    """Reads most of its view, and now and then raises."""
    if rng.random() < 0.01:
        raise ValueError("on purpose")
    return view.legal[(sum(view.unseen) + len(view.history) + view.leader + view.tiles[1]) % len(view.legal)]


@bot("216")
def wobbly(view, rng):
    """Reads most of its view, and now and then makes an illegal move."""
    if rng.random() < 0.005:
        return 62
    return view.legal[(sum(view.dice) + len(view.pile) + view.scores[-1] + view.display[0].points) % len(view.legal)]

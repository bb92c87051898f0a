"""`champion`, with its own random numbers and one flaw at a time. The benchmark puts `good.py` beside it."""

from good import champion

from sim import bot


def flawed_move(view, rng, flaw):
    """0 where the flaw does not apply."""
    total = sum(view.hand) + sum(view.banked[0])
    is_late = len(view.history) >= 6 * len(view.tiles)
    if not view.taking:
        if len(view.table) == 0:
            return view.legal[-1] if flaw == 1 else view.legal[0] if flaw == 2 and is_late else 0
        if flaw == 3 or (flaw == 4 and total > view.rules.limit):
            return view.legal[-1] if flaw == 3 else view.legal[0]
        return rng.choice(view.legal) if flaw == 5 and is_late else 0
    if view.reds[view.winner] + view.blues[view.winner] == 0:
        return view.legal[0] if flaw == 6 else 0
    if view.winner == 0:
        return view.legal[-1] if flaw == 7 else rng.choice(view.legal) if flaw == 8 and not is_late else 0
    return view.legal[-1] if flaw == 9 else view.legal[0] if flaw == 10 else 0


@bot("chip-trick", compiled=True)
def planted(view, rng, flaw=0, rate=1.0):
    is_flawed = rng.random() < rate
    move = champion(view, rng)
    other = flawed_move(view, rng, flaw)
    return other if other and is_flawed else move

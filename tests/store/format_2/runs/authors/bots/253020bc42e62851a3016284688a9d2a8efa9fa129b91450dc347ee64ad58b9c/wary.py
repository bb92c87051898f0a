from sim import bot


@bot("chip-trick", tune={"top": (4, 12)})
def wary(view, rng, top=9):
    return min(view.legal) if view.taking else max(view.legal, key=lambda chip: chip * (chip <= top))

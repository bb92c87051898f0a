from sim import bot
@bot("chip-trick")
def mine(view, rng):
    return min(view.legal) if view.taking else max(view.legal)

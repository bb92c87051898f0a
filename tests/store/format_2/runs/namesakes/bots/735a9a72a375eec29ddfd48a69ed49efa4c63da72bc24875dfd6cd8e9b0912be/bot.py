from sim import bot


@bot("chip-trick")
def mine(view, rng):
    return view.legal[-1]

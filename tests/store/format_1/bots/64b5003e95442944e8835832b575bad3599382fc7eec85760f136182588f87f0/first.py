from sim import bot


@bot("216")
def first(view, rng):
    return view.legal[0]

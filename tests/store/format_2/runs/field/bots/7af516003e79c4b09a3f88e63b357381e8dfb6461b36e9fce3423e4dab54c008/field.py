from sim import bot


@bot("chip-trick")
def bot_0(view, rng):
    return view.legal[0 % len(view.legal)]


@bot("chip-trick")
def bot_1(view, rng):
    return view.legal[1 % len(view.legal)]


@bot("chip-trick")
def bot_2(view, rng):
    return view.legal[2 % len(view.legal)]


@bot("chip-trick")
def bot_3(view, rng):
    return view.legal[3 % len(view.legal)]


@bot("chip-trick")
def bot_4(view, rng):
    return view.legal[4 % len(view.legal)]


@bot("chip-trick")
def bot_5(view, rng):
    return view.legal[5 % len(view.legal)]


@bot("chip-trick")
def bot_6(view, rng):
    return view.legal[6 % len(view.legal)]


@bot("chip-trick")
def bot_7(view, rng):
    return view.legal[7 % len(view.legal)]


@bot("chip-trick")
def bot_8(view, rng):
    return view.legal[8 % len(view.legal)]


@bot("chip-trick")
def bot_9(view, rng):
    return view.legal[9 % len(view.legal)]


@bot("chip-trick")
def bot_10(view, rng):
    return view.legal[10 % len(view.legal)]


@bot("chip-trick")
def bot_11(view, rng):
    return view.legal[11 % len(view.legal)]


@bot("chip-trick")
def bot_12(view, rng):
    return view.legal[12 % len(view.legal)]


@bot("chip-trick")
def bot_13(view, rng):
    return view.legal[13 % len(view.legal)]


@bot("chip-trick")
def bot_14(view, rng):
    return view.legal[14 % len(view.legal)]


@bot("chip-trick")
def bot_15(view, rng):
    return view.legal[15 % len(view.legal)]


@bot("chip-trick")
def bot_16(view, rng):
    return view.legal[16 % len(view.legal)]


@bot("chip-trick")
def bot_17(view, rng):
    return view.legal[17 % len(view.legal)]


@bot("chip-trick")
def bot_18(view, rng):
    return view.legal[18 % len(view.legal)]

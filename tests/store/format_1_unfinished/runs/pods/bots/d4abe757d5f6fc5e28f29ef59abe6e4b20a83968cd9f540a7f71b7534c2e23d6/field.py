from sim import bot


def _move(view, rng, n):
    if rng.randrange(23) < n:
        return rng.choice(view.legal)
    return min(view.legal) if view.taking else max(view.legal)


@bot("chip-trick")
def b00(view, rng):
    return _move(view, rng, 0)


@bot("chip-trick")
def b01(view, rng):
    return _move(view, rng, 1)


@bot("chip-trick")
def b02(view, rng):
    return _move(view, rng, 2)


@bot("chip-trick")
def b03(view, rng):
    return _move(view, rng, 3)


@bot("chip-trick")
def b04(view, rng):
    return _move(view, rng, 4)


@bot("chip-trick")
def b05(view, rng):
    return _move(view, rng, 5)


@bot("chip-trick")
def b06(view, rng):
    return _move(view, rng, 6)


@bot("chip-trick")
def b07(view, rng):
    return _move(view, rng, 7)


@bot("chip-trick")
def b08(view, rng):
    return _move(view, rng, 8)


@bot("chip-trick")
def b09(view, rng):
    return _move(view, rng, 9)


@bot("chip-trick")
def b10(view, rng):
    return _move(view, rng, 10)


@bot("chip-trick")
def b11(view, rng):
    return _move(view, rng, 11)


@bot("chip-trick")
def b12(view, rng):
    return _move(view, rng, 12)


@bot("chip-trick")
def b13(view, rng):
    return _move(view, rng, 13)


@bot("chip-trick")
def b14(view, rng):
    return _move(view, rng, 14)


@bot("chip-trick")
def b15(view, rng):
    return _move(view, rng, 15)


@bot("chip-trick")
def b16(view, rng):
    return _move(view, rng, 16)


@bot("chip-trick")
def b17(view, rng):
    return _move(view, rng, 17)


@bot("chip-trick")
def b18(view, rng):
    return _move(view, rng, 18)


@bot("chip-trick")
def b19(view, rng):
    return _move(view, rng, 19)


@bot("chip-trick")
def b20(view, rng):
    return _move(view, rng, 20)


@bot("chip-trick")
def b21(view, rng):
    return _move(view, rng, 21)


@bot("chip-trick")
def b22(view, rng):
    return _move(view, rng, 22)

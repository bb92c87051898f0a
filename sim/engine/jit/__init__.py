"""Private: all that needs numba to be understood: compiling, keeping and calling machine code."""

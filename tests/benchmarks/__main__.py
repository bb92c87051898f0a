"""`python -m tests.benchmarks [GROUP...]` prints a table for each group. Run it on an idle machine."""

import importlib
import os
import platform
import sys

GROUPS = ["speed", "classroom", "compiled", "authors", "demo"]  # the Makefile names the others

print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for group in sys.argv[1:] or GROUPS:
    print(f"\n| {group} | result | target |\n|---|---|---|", flush=True)
    for row in importlib.import_module(f"tests.benchmarks.{group}").measure():
        print("| " + " | ".join(row) + " |", flush=True)

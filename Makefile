# Needs only Python 3.11 to 3.14. Everything is installed into .venv, with uv if it is on PATH.

# Those that pyproject.toml allows. Ray has wheels neither for a later one nor for a free-threaded build.
VERSIONS := 3.11 3.12 3.13 3.14
IS_SUPPORTED := -c 'import sys, sysconfig; sys.exit("%d.%d" % sys.version_info[:2] not in sys.argv \
	or bool(sysconfig.get_config_var("Py_GIL_DISABLED")))' $(VERSIONS) 2>/dev/null
NEEDS := Alea needs Python $(firstword $(VERSIONS)) to $(lastword $(VERSIONS)), and not a free-threaded build
PYTHON ?= $(shell for p in python3 $(VERSIONS:%=python%) python; do $$p $(IS_SUPPORTED) && echo $$p && break; done)
UV ?= $(shell command -v uv)
BIN := .venv/bin

ifeq ($(UV),)
CREATE = $(PYTHON) -m venv .venv
INSTALL = { $(BIN)/python -c 'import pip' 2>/dev/null || $(BIN)/python -m ensurepip; } && $(BIN)/python -m pip install
else
CREATE = "$(UV)" venv --quiet --clear --python "$(PYTHON)" .venv
# Without bytecode, every process that Ray starts would compile its imports again.
INSTALL = "$(UV)" pip install --python $(BIN)/python --compile-bytecode
endif
INSTALL_ALEA = $(BIN)/uv pip install --quiet --constraint constraints.txt --reinstall-package alea .

.PHONY: test-long test-pythons
.PHONY: install demo test quick lint browser bench bench-scale bench-bots bench-lab bench-service bench-ladder bench-authors bench-learning train pins
.NOTPARALLEL:

install: .venv/has-alea
	@$(BIN)/python -m sim.cli.precompile

demo: install
	$(BIN)/alea demo

# Many tests wait for a server or a browser, so two cores keep three of them going.
test: lint browser install
	$(BIN)/python -m pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder -m "not long"

# The tests that train a network, simulate a thousand tournaments or play through many crashes: five minutes.
test-long: browser install
	$(BIN)/python -m pytest --numprocesses 2 -m long

# Lint, and the tests that are not slow and need neither a browser nor Ray: about two minutes.
quick: lint install
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile -m "not (slow or browser or ray or long)"

# Users' bots on conda-forge's builds of the oldest and the newest Python. The oldest gets its packages as links.
test-pythons: .venv/has-dev .pythons/oldest/bin/python .pythons/newest/bin/python
	$(INSTALL_ALEA) --python .pythons/oldest/bin/python --link-mode symlink
	$(INSTALL_ALEA) --python .pythons/newest/bin/python
	$(BIN)/python -m pytest --numprocesses 2 tests/installs/other_pythons.py

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

browser: .venv/has-dev
	@{ command -v chromium-headless-shell || command -v chromium || command -v chromium-browser; } >/dev/null \
		|| $(BIN)/playwright install chromium \
		|| { echo "The tests need a browser: put chromium on PATH (Debian: apt-get install chromium)." >&2; exit 1; }

# Speed against C and OpenSpiel, classes of up to 60 bots, checks and duels: about ten minutes.
bench: .venv/has-dev .venv/has-bench install
	$(BIN)/python -m tests.benchmarks

# 100 million games, a field of 200 bots, and tables of decisions: about a quarter of an hour on two cores.
bench-scale: .venv/has-dev install
	$(BIN)/python -m tests.benchmarks scale field decisions

# The dashboard's pages on 10 million games, the coverage of a sweep's intervals, a walk along every link and
# command of the pages, and Launch's estimates: about twenty minutes.
bench-lab: .venv/has-dev browser install
	$(BIN)/python -m tests.benchmarks pages what_if lab_walk forecasts

# 20 viewers at once, a contest of 60 authors, and how alike bots play: about a quarter of an hour.
bench-service: .venv/has-dev browser install
	$(BIN)/python -m tests.benchmarks service contest likeness

# Whether a ladder's intervals hold, how soon it settles, and restores under load: about 40 minutes.
bench-ladder: .venv/has-dev install
	$(BIN)/python -m tests.benchmarks ladder settling backups

# The strength and speed of `search`, `champion` and `expert`: about 45 minutes on one core.
bench-bots: .venv/has-dev .venv/has-bench install
	$(BIN)/python -m tests.benchmarks search champion expert ismcts

# Planted flaws, tuning against other optimisers, and the speed of class bots: about an hour.
bench-authors: .venv/has-dev .venv/has-bench install
	$(BIN)/python -m tests.benchmarks diagnosis tuning guide class_bots

# Environments against Pgx and OpenSpiel, and the examples that train: about a quarter of an hour.
# It installs PyTorch and JAX, which are several gigabytes, and which Alea does not depend on.
# Pgx brings a package named `tests`, which would hide ours, so it gets a folder of its own.
bench-learning: .venv/has-dev .venv/has-bench install
	$(INSTALL) --quiet sb3-contrib
	$(INSTALL) --quiet --target .venv/pgx pgx
	$(BIN)/python -m tests.benchmarks learning

# Makes the weights of `champion` anew: 70 to 95 minutes on one core.
train: .venv/has-alea
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m training

# Moves every pin to the newest version that pyproject.toml allows. Needs uv.
pins:
	uv pip compile --quiet --upgrade --all-extras --python-version 3.11 --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml

.venv/pyvenv.cfg:
	@"$(PYTHON)" $(IS_SUPPORTED) \
		|| { echo "$(NEEDS). Install one of them, or name it: make PYTHON=/path/to/python" >&2; exit 1; }
	$(CREATE) || { rm -f $@; exit 1; }

CHECK_VENV = $(BIN)/python $(IS_SUPPORTED) \
	|| { echo "$(NEEDS), but .venv has another. Remove the folder .venv, and run make again." >&2; exit 1; }

.pythons/oldest/bin/python: VERSION = $(firstword $(VERSIONS))
.pythons/newest/bin/python: VERSION = $(lastword $(VERSIONS))
.pythons/%/bin/python:
	@command -v micromamba >/dev/null \
		|| { echo "make test-pythons gets its Pythons with micromamba. Install it, and put it on PATH." >&2; exit 1; }
	micromamba create --quiet --yes --prefix "$(CURDIR)/.pythons/$*" --override-channels --channel conda-forge python=$(VERSION)

.venv/has-alea: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@$(CHECK_VENV)
	$(INSTALL) --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@$(CHECK_VENV)
	$(INSTALL) --quiet --constraint constraints.txt --editable ".[$*]"
	@touch $@ .venv/has-alea

# Every target creates the environment that it needs. `make help` lists them.
PYTHON ?= python$(shell cat .python-version)
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/uv pip install --quiet --system-certs --python $(VENV) -c constraints.txt
LEADERBOARDS := leaderboard_tables leaderboard_keel leaderboard leaderboard_large leaderboard_kdd \
	ablation_kernel_metric ablation
extras_test := test,dask,slurm

.PHONY: help reproduce-tables leaderboard bench test test-install lint regression \
	renew-regression constraints image-extras

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 20

reproduce-tables: image-extras ## both papers, into results/; ONLY=feng_table6 for one experiment
	$(BIN)/skewmetric reproduce $(ONLY)

leaderboard: $(VENV)/.ready-peers ## learners and peers on both suites, and the ablations; ONLY= too
	$(BIN)/skewmetric reproduce $(or $(ONLY),$(LEADERBOARDS))

bench: $(VENV)/.ready-test ## speed against the peers, scale and waiting times, into results/bench/
	@# uv does not compile to bytecode, and the first import must not be timed with compilation.
	$(BIN)/python -m compileall -q -j 0 src $(VENV)/lib
	for part in $(or $(ONLY),learners constraints retrieval decisions comparison scale waiting); do \
		$(BIN)/python -m scripts.bench.$$part || exit; done

test: $(VENV)/.ready-test ## the test suite
	$(BIN)/python -m pytest -q -n auto --dist worksteal -m "not install"

test-install: $(VENV)/.ready-test ## the command, installed from a wheel, a git URL and on Python 3.15
	$(BIN)/python -m pytest -q -m install

lint: $(VENV)/.ready-lint ## ruff, mypy and the import contracts
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

regression: $(VENV)/.ready ## recompute the headline numbers from an empty store
	$(BIN)/python scripts/regression.py

renew-regression: $(VENV)/.ready ## accept the current headline numbers
	$(BIN)/python scripts/regression.py --renew

constraints: $(VENV)/.ready ## pin the latest versions that resolve
	$(BIN)/uv pip compile --quiet --system-certs --python $(VENV) --upgrade --no-header --no-annotate \
		$(addprefix --extra ,test dask slurm lint sift peers) pyproject.toml -o constraints.txt

image-extras: $(VENV)/.ready
	@for extra in $$($(BIN)/skewmetric datasets --extras); do \
		$(MAKE) --no-print-directory -s $(VENV)/.ready-$$extra || exit; done

$(VENV)/.ready: pyproject.toml constraints.txt .python-version
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(INSTALL) -e .
	@touch $@

$(VENV)/.ready-%: $(VENV)/.ready
	$(INSTALL) -e ".[$(or $(extras_$*),$*)]"
	@touch $@

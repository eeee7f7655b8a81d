SEED ?= 0
FAULTS ?= 100

# uv has an environment of its own, which `uv sync` does not touch. The Dockerfile pins the same version.
UV_VERSION := 0.14.1
UV_HOME := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/modelseal/uv-$(UV_VERSION)
UV := $(UV_HOME)/bin/uv
BIN := .venv/bin
VENV := .venv/.synced

# Many CI images set this, and each of the tests' many Python processes would then compile its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help setup lint test demo chaos bench generate wheel

help: ## list these commands
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile | expand -t 10

setup: $(VENV) ## install the Python packages, and every program that the tests use
	$(BIN)/python -m harness tools

lint: $(VENV) ## check style, types and imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test: $(VENV) ## lint, then run the tests (ARGS go to pytest)
	@$(MAKE) --no-print-directory --jobs=2 setup lint
	$(BIN)/pytest --numprocesses=3 --dist=loadgroup $(ARGS)

demo: $(VENV) ## serve, refuse and roll back a real model on a throwaway cluster
	$(BIN)/python -m examples.triage.demo

chaos: $(VENV) ## inject FAULTS faults, chosen by SEED, during promotions and rollbacks
	$(BIN)/python -m tests.chaos --seed $(SEED) --faults $(FAULTS)

bench: setup ## run the benchmark named by B, with SEED
	$(BIN)/python -m benchmarks $(B) --seed $(SEED)

generate: $(VENV) ## write crds/, deploy/ and docs/reference/
	$(BIN)/python -m modelseal.api crds
	$(BIN)/python -m harness deploy
	$(BIN)/python -m scripts.reference

wheel: $(UV) ## build the wheel and source archive into dist/
	$(UV) build

$(VENV): pyproject.toml uv.lock | $(UV)
	@echo "Installing the packages in uv.lock into .venv"
	$(UV) sync --quiet --frozen --all-extras
	@touch $@

$(UV):
	@echo "Installing uv $(UV_VERSION) from PyPI into $(UV_HOME)"
	python3 -m venv $(UV_HOME)
	$(UV_HOME)/bin/pip install --quiet uv==$(UV_VERSION)

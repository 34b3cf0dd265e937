# The first of these that is supported makes .venv.
PYTHON ?= python3 python3.13 python3.12 python3.11
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --constraint constraints.txt

SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
# Set if .venv is missing, half made, moved, or made by an unsupported Python.
NEEDS_VENV := $(shell { $(BIN)/python -c '$(SUPPORTED)' && $(BIN)/pip --version; } >/dev/null 2>&1 || echo yes)
# A .venv that this run made and could not finish is not left for the next.
OR_DISCARD := $(if $(NEEDS_VENV),|| { rm -rf .venv; exit 1; })

.PHONY: install run test lint FORCE

install: .venv/.development

run: .venv/.runtime
	ASKBACK_DOMAIN="$${ASKBACK_DOMAIN:-restaurants,hotels}" $(BIN)/askback serve $(ARGS)

test: .venv/.development
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/.development
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/pyvenv.cfg: $(if $(NEEDS_VENV),FORCE)
	@for python in $(PYTHON); do \
	  "$$python" -c 'import ensurepip; $(SUPPORTED)' 2>/dev/null || continue; \
	  echo "Making .venv with $$python"; \
	  rm -rf .venv && "$$python" -m venv .venv $(OR_DISCARD); \
	  exit; \
	done; \
	echo "askback needs Python 3.11, 3.12 or 3.13, with its venv module. Tried: $(PYTHON)." >&2; \
	echo "Install one, or name it: make run PYTHON=/path/to/python" >&2; \
	exit 1

.venv/.runtime: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(PIP) --editable . $(OR_DISCARD)
	touch $@

.venv/.development: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(PIP) --editable ".[dev]" $(OR_DISCARD)
	touch $@ .venv/.runtime

# Needs only Python 3.11 or later. Choose another interpreter with `make PYTHON=python3.12`.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c requirements.lock

.PHONY: site test lint bench lock bytecode

site: bytecode ## Build the course into _site/
	$(BIN)/proofnotes build

test: .venv/.dev bytecode ## Run the tests and every derivation, on all cores
	$(BIN)/python -m pytest -n auto --dist loadgroup $(ARGS)

lint: .venv/.dev ## Style, types and the import contract
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench bytecode ## Time the build against Quarto with Jupyter cells
	$(BIN)/python -m benchmarks.building $(ARGS)

lock: ## Pin versions anew after a change to pyproject.toml; needs uv
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra dev --extra bench pyproject.toml -o requirements.lock

# pip compiles what it installs, but not a project that is installed in place.
bytecode: .venv/.base
	@$(BIN)/python -m compileall -q src

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

.venv/.base: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: .venv/.base
	$(INSTALL) -e '.[$*]'
	@touch $@

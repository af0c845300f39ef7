PYTHON ?= python3
BIN := .venv/bin
PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: demo test test-postgresql test-install lint install lock

demo: install
	$(BIN)/seriatim demo

test: install
	$(BIN)/pytest $(PARALLEL)

test-postgresql: install
	$(BIN)/python -m tests.on_postgresql $(PARALLEL)

test-install: install
	$(BIN)/pytest tests/check_install.py

lint: install node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	npx eslint .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --quiet --output-file requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: $(BIN)/uv requirements.lock pyproject.toml
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
		--requirements requirements.lock --editable .
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

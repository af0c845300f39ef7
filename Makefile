PYTHON ?= python3
# Where ONNX Runtime has no build, as on Intel Macs, give EXTRAS=dev. The tests of `neural` are then skipped.
EXTRAS ?= dev,neural
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
LOCK := $(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make lock" --quiet
PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: demo test test-postgresql test-install test-lowest test-newest lint install lock

demo: .venv/installed-demo
	$(BIN)/seriatim demo

test: install
	$(BIN)/pytest $(PARALLEL)

test-postgresql: install
	$(BIN)/python -m tests.on_postgresql $(PARALLEL)

test-install: install
	$(BIN)/pytest tests/check_install.py

# The tests at the lowest versions that pyproject.toml allows, and at the newest with warnings as errors.
test-lowest: RESOLUTION := lowest-direct
test-newest: RESOLUTION := highest
test-newest: WARNINGS := -W error -W ignore::ResourceWarning -W ignore::pytest.PytestUnraisableExceptionWarning
test-lowest test-newest: $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(PYTHON) .venv/$@
	$(BIN)/uv pip compile --quiet --python .venv/$@ --resolution $(RESOLUTION) pyproject.toml > .venv/$@/pins.txt
	$(BIN)/uv pip install --quiet --python .venv/$@ --constraints .venv/$@/pins.txt --editable ".[dev]"
	.venv/$@/bin/pytest $(WARNINGS) $(PARALLEL)

lint: install node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	npx eslint .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

lock: $(BIN)/uv
	$(LOCK) --extra dev --extra neural --output-file requirements-dev.lock
	$(LOCK) --constraints requirements-dev.lock --output-file requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed-demo: $(BIN)/uv requirements.lock pyproject.toml
	$(INSTALL) --requirements requirements.lock --editable .
	touch $@

.venv/installed: $(BIN)/uv requirements-dev.lock pyproject.toml
	$(INSTALL) --constraints requirements-dev.lock --editable ".[$(EXTRAS)]"
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

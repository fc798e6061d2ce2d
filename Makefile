PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: demo test lint constraints

demo: .venv/has-demo
	$(BIN)/tevo demo --port $(PORT)

test: .venv/has-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pin the newest versions that pyproject.toml allows.
constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/pip install --quiet --editable '.[dev]'
	build/pins/bin/pip freeze --exclude-editable > constraints.txt

.venv/has-%: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --disable-pip-version-check --progress-bar off --constraint constraints.txt --editable '.[$*]'
	touch $@

PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint starter install

demo: .venv/installed
	$(BIN)/rotext train mail --model .venv/demo.rotext --force
	$(BIN)/rotext classify corpora/premiu.eml --model .venv/demo.rotext
	$(BIN)/rotext explain corpora/premiu.eml --model .venv/demo.rotext --top 8
	$(BIN)/rotext compare mail-folders --folds 3

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 $(PYTEST_ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

starter: .venv/installed
	$(BIN)/python models/build.py

install: .venv/installed

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[test,lint]"
	touch $@ .venv/installed

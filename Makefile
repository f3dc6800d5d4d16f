PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmarks results

demo: $(BIN)/.installed  ## Run the bundled example
	$(BIN)/cdsift demo -o demo --threads 2

test: $(BIN)/.installed  ## Everything but the platforms
	$(BIN)/pytest

lint: $(BIN)/.installed
	$(BIN)/pip install --quiet --editable '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: $(BIN)/.installed  ## Measure speed and memory, and update docs/speed.md
	$(BIN)/python -m tests.benchmarks.speed

results-ami: $(BIN)/.installed  ## Repeat Newcomb and Sayood's tables, and update docs/results-ami.md
	$(BIN)/python -m tests.benchmarks.ami_paper

$(BIN)/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test quick lint weights

demo: $(READY)
	$(BIN)/python examples/demo.py --questions examples/questions.toml

test: $(READY)
	$(BIN)/pytest --numprocesses=auto

quick: $(READY)
	$(BIN)/pytest --numprocesses=auto -m "not slow"

weights: $(READY)
	$(BIN)/python -m benchmarks.train_scorer

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict webdir spiders pipelines
	$(BIN)/lint-imports --no-cache

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@

PYTHON ?= python3
MODEL ?= models/local
SETS ?= data
READERS ?= $(SETS)/readers
BIN := .venv/bin
TORCH_BIN := .venv-torch/bin
# Set this to a CPU build if pip would pick a CUDA one, which takes several GB.
TORCH ?= torch==2.13.0

EXAMPLE := examples/syllabus.tsv --source-lang sv --target-lang en --trial

.PHONY: demo install train test test-torch lint syntax data quality bench edits readers checks general

demo: .venv/base
	$(BIN)/selector --engines nmt,llm --source-lang en --target-lang de --output tsv < examples/today.tsv

install: .venv/train

train: .venv/train
	$(BIN)/selector-train train --model $(MODEL) --data $(or $(DATA),$(EXAMPLE)) $(ARGS)

test: .venv/dev
	$(BIN)/pytest --ignore tests/torch --numprocesses 2 $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

test-torch: .venv-torch/all
	$(TORCH_BIN)/pytest tests/torch $(ARGS)

syntax: .venv-torch/all
	$(TORCH_BIN)/selector-train syntax $(ARGS)

data: .venv/dev
	$(BIN)/python -m benchmarks.data $(SETS)

quality: .venv/dev
	$(BIN)/python -m benchmarks.quality $(SETS) $(ARGS)

bench: .venv/dev
	$(BIN)/python -m benchmarks.speed $(SETS) --readers $(READERS) $(ARGS)

edits: .venv/dev
	$(BIN)/python -m benchmarks.edits $(SETS) $(ARGS)

readers: .venv/dev
	$(BIN)/python -m benchmarks.readers $(READERS)

checks: .venv/dev
	$(BIN)/pip download --quiet --no-deps --dest $(SETS)/wheels -r models/recipes/checks/catalogues.txt
	$(BIN)/python -m models.recipes.checks $(SETS) $(READERS) $(SETS)/wheels
	$(MAKE) general

general: .venv/dev
	$(BIN)/python -m models.recipes.general $(SETS) $(READERS)
	$(BIN)/python -m models.recipes.qe $(READERS)
	$(BIN)/python -m models.recipes.documents $(READERS)

%/bin/pip:
	$(PYTHON) -m venv $* || { rm -rf $*; echo "On Debian or Ubuntu: apt install python3-venv"; exit 1; }

.PRECIOUS: %/bin/pip

.venv/base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/train .venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$(@F)]'
	@touch $@

.venv-torch/all: pyproject.toml | $(TORCH_BIN)/pip
	$(TORCH_BIN)/pip install --quiet $(TORCH)
	$(TORCH_BIN)/pip install --quiet --editable '.[dev,syntax,train-best]'
	@touch $@

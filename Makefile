PYTHON ?= python3
DATA ?= ../shared/data/motion
VIDEO ?= ../shared/data/video
BIN := .venv/bin

.PHONY: demo test lint bench bench-library bench-film bench-grounding bench-live bench-teaching bench-paper bench-scorers

demo: .venv/core
	$(BIN)/python examples/make_take.py build/synthetic.bvh
	$(BIN)/kinescribe describe build/synthetic.bvh

test: .venv/full
	$(BIN)/pytest

lint: .venv/full
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/core
	$(BIN)/python -m benchmarks --data $(DATA)

bench-library: .venv/core
	$(BIN)/python -m benchmarks.library --data $(DATA)

bench-live: .venv/core
	$(BIN)/python -m benchmarks.live --data $(DATA)

bench-teaching: .venv/full
	$(BIN)/python -m benchmarks.teaching --data $(DATA)

bench-paper: .venv/full
	$(BIN)/python -m benchmarks.paper --data $(DATA)

# The reference tokeniser needs Java.
bench-scorers: .venv/full
	$(BIN)/pip install --quiet --editable ".[bench-scorers]"
	$(BIN)/python -m benchmarks.scorers --data $(DATA)

# `trackers` brings the OpenCV that needs a display's libraries, so the headless one is put back.
bench-film: .venv/full
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/pip install --quiet --force-reinstall --no-deps opencv-python-headless
	$(BIN)/python -m benchmarks.film --data $(VIDEO)

bench-grounding: .venv/full
	$(BIN)/python -m benchmarks.grounding --data $(VIDEO)

.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

# The bundled models were trained with this release of PyTorch.
.venv/full: .venv/core
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[evaluate,film,formats,plot,train,tune,test]"
	touch $@

PYTHON ?= python3
DATA ?= ../shared/data/motion
VIDEO ?= ../shared/data/video
BIN := .venv/bin

.PHONY: demo test lint pictures bench bench-motion bench-games bench-markers bench-page bench-spoken bench-dialogue bench-library bench-film bench-story bench-video bench-grounding bench-live bench-teaching bench-paper bench-scorers

demo: .venv/core
	$(BIN)/python examples/make_take.py build/synthetic.bvh
	$(BIN)/kinescribe describe build/synthetic.bvh

test: .venv/full
	$(BIN)/pytest --numprocesses 2 --dist loadfile

pictures: .venv/full
	$(BIN)/python examples/make_take.py build/synthetic.bvh
	$(BIN)/python examples/screenshot.py build/synthetic.bvh 3.25 docs/review.png

lint: .venv/full
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/bench
	$(BIN)/python -m benchmarks.speed --data $(DATA) --video $(VIDEO)

bench-page: .venv/full
	$(BIN)/python -m benchmarks.page --data $(VIDEO)
	$(BIN)/python -m benchmarks.library.grid --data $(DATA)

bench-spoken: .venv/bench
	$(BIN)/python -m benchmarks.spoken --data $(VIDEO)

bench-dialogue: .venv/full
	$(BIN)/python -m benchmarks.dialogue --data $(VIDEO)

bench-motion: .venv/core
	$(BIN)/python -m benchmarks --data $(DATA)

# CHECKPOINTS is the folder that `kinescribe train motion` leaves. Without it, only the test clips are scored.
bench-games: .venv/core
	$(BIN)/python -m benchmarks.games --data $(DATA) $(if $(CHECKPOINTS),--checkpoints $(CHECKPOINTS))

bench-markers: .venv/core
	$(BIN)/python -m benchmarks.markers --data $(DATA)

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

bench-film: .venv/bench
	$(BIN)/python -m benchmarks.film --data $(VIDEO)

bench-story: .venv/full
	$(BIN)/python -m benchmarks.story --data $(VIDEO)

bench-video: .venv/full
	$(BIN)/python -m benchmarks.video --data $(VIDEO) --motion $(DATA)

bench-grounding: .venv/bench
	$(BIN)/python -m benchmarks.grounding --data $(VIDEO)

.venv/core: pyproject.toml $(wildcard web/*.js*)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

# The bundled models were trained with this release of PyTorch.
.venv/full: .venv/core
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[evaluate,film,formats,ground,plot,speech,train,tune,test]"
	touch $@

# `trackers` brings the OpenCV that needs a display's libraries, so the headless one is put back.
.venv/bench: .venv/full
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/pip install --quiet --force-reinstall --no-deps opencv-python-headless
	touch $@

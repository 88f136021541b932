PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
MARKED = not exhaustive
WORKERS ?= 3

# The tests start many interpreters, and each would compile the whole project anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo install test test-all pytest lint hooks lock benchmark system

demo: install
	$(BIN)/stressbot demo

install: .venv/installed

test: lint pytest

test-all: MARKED =
test-all: test

# Tests are handed out one by one, in order. Those that need Docker come last, and of them the sandbox's short ones.
pytest: .venv/installed-dev
	$(BIN)/pytest --numprocesses $(WORKERS) --dist load --maxschedchunk 1 -m "$(MARKED)" $(PYTEST_OPTIONS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

hooks: .venv/installed-dev
	$(BIN)/pre-commit install

# Keeps the versions that pyproject.toml still allows. LOCK_OPTIONS=--upgrade takes the newest.
lock: | $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-annotate \
		--custom-compile-command 'make lock' --output-file constraints.txt $(LOCK_OPTIONS) pyproject.toml

benchmark: .venv/installed-dev
	$(INSTALL) --editable '.[benchmark]'
	$(BIN)/python -m benchmarks.speed

$(BIN)/pip: | system
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

# Most of what these libraries hold is never imported, so compiling it all would double the time.
.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --no-compile --editable '.[dev]'
	touch .venv/installed $@

# What Python lacks on Debian, and, where no Docker engine answers, what bubblewrap's boxes need.
system:
	@missing=""; \
	$(PYTHON) -c 'import ensurepip' 2>/dev/null || missing="python3-venv"; \
	if [ -n "$$REQUIRE_SANDBOXES" ] || ! docker info >/dev/null 2>&1; then \
		command -v bwrap >/dev/null || missing="$$missing bubblewrap"; \
		[ -x /usr/bin/g++ ] || missing="$$missing g++"; \
		[ -x /usr/bin/python3 ] || missing="$$missing python3"; \
	fi; \
	if [ -n "$$missing" ]; then \
		echo "Installing with apt-get: $$missing"; \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes $$missing; \
	fi

PYTHON ?= python3
BIN := .venv/bin
MARKED = not exhaustive

.PHONY: demo install test test-all pytest lint benchmark system

demo: install
	$(BIN)/stressbot demo

install: .venv/installed

test: lint pytest

test-all: MARKED =
test-all: test

pytest: .venv/installed-dev
	$(BIN)/pytest --numprocesses 3 --dist worksteal -m "$(MARKED)" $(PYTEST_OPTIONS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-dev
	$(BIN)/pip install --quiet --editable '.[benchmark]'
	$(BIN)/python -m benchmarks.speed

.venv/installed: pyproject.toml | system
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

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

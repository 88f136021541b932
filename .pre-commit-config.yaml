# `make hooks` turns these on. They use the tools in .venv, so they always agree with `make lint`.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: Ruff's checks
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: Ruff's formatting
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: mypy
        name: Types
        entry: .venv/bin/mypy
        language: system
        files: \.py$|^pyproject\.toml$
        pass_filenames: false
      - id: import-linter
        name: Layers
        entry: .venv/bin/lint-imports
        language: system
        files: \.py$|^pyproject\.toml$
        pass_filenames: false

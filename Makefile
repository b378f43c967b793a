PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-hosts test-browser test-powershell test-release test-reftable lint docs messages screenshot

demo: .venv/has-package
	$(BIN)/teamlore demo

test: .venv/has-test
	$(BIN)/pytest -q -n auto

test-hosts: .venv/has-test build/clients/package.json
	@command -v tmux >/dev/null || { echo "These tests need tmux. Install it, as with: apt-get install tmux"; false; }
	unshare --map-root-user --net $(BIN)/python tests/real_hosts/offline.py -q -n 2 tests/real_hosts/test_*.py

test-browser: .venv/has-browser
	$(BIN)/pytest -q -n 2 tests/browser/test_*.py

test-release: .venv/has-test
	$(BIN)/pytest -q tests/release/test_*.py

test-powershell: .venv/has-test
	$(BIN)/pytest -q -n 2 tests/powershell/test_*.py

# `make test` skips these where git is older than 2.45. This then gets one from conda-forge.
test-reftable: export PATH := $(CURDIR)/build/git/bin:$(PATH)
test-reftable: .venv/has-test
	@git init -h 2>&1 | grep -q ref-format || command -v micromamba >/dev/null || { echo "These tests need git 2.45 or later, or micromamba to get it."; false; }
	git init -h 2>&1 | grep -q ref-format || micromamba create --quiet --yes --prefix $(CURDIR)/build/git --channel conda-forge 'git>=2.45'
	$(BIN)/pytest -q -n 2 tests/system/test_git_*.py

screenshot: .venv/has-browser
	$(BIN)/python docs/screenshot.py

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports --no-logo

docs: .venv/has-package
	$(BIN)/python docs/commands.py > docs/commands.md

messages: .venv/has-test
	$(BIN)/python tools/messages.py

build/clients/package.json: tests/real_hosts/package.json
	mkdir -p build/clients
	cp $< $@
	npm install --prefix build/clients --no-package-lock --no-audit --no-fund --loglevel=error || { rm $@; false; }

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("teamlore needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-package: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@

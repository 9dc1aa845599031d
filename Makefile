# Each target sets up .venv itself. PYTHON must be 3.11, 3.12 or 3.13.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadgroup

.PHONY: install demo test lint lowest lowest-extras peer acceptance-reduced acceptance bench identifier extractor junk

install: .venv/installed

demo: .venv/installed
	$(BIN)/fineduck demo

test: .venv/installed-test
	$(PYTEST) --ignore tests/acceptance --ignore tests/extras

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/sqlfluff lint --processes 2 models tests/dbt fineduck

# The demo and the tokenizers' tests, on the lowest version of each package that pyproject.toml names.
LOWEST := .venv-lowest/bin
UV ?= $(BIN)/uv
INSTALL_LOWEST := $(UV) pip install --quiet --python $(LOWEST)/python --resolution lowest-direct \
	'pytest>=8' 'pytest-xdist>=3.6' 'hypothesis>=6.100' 'jieba>=0.42' --editable
# A cache that other versions filled would hide what these cannot do.
lowest lowest-extras: export XDG_CACHE_HOME := $(CURDIR)/.venv-lowest/cache

# These environments have no Ray or PyTorch, so a test that needs one skips.
lowest lowest-extras: export FINEDUCK_TESTS_MAY_NOT_SKIP :=

lowest: | $(UV)
	$(PYTHON) -m venv --clear --without-pip .venv-lowest
	env -u XDG_CACHE_HOME $(INSTALL_LOWEST) .
	$(LOWEST)/fineduck demo --workspace .venv-lowest/demo >.venv-lowest/demo.log 2>&1 || { cat .venv-lowest/demo.log; exit 1; }
	! grep -E 'leaked|[a-z]Warning:|Traceback' .venv-lowest/demo.log
	$(LOWEST)/pytest --quiet tests/udfs/tokenizers/test_words.py tests/fineduck/store/shards/test_word_blocks.py tests/udfs/runtime/test_kernels.py tests/udfs/metrics/test_metrics.py tests/fineduck/base/test_patches.py

# Stanza is left out, since it brings PyTorch.
lowest-extras: lowest
	env -u XDG_CACHE_HOME $(INSTALL_LOWEST) '.[burmese,japanese,khmer,korean,lao,tibetan,vietnamese]'
	$(LOWEST)/pytest --quiet tests/extras -k 'not stanza'

$(BIN)/uv: | .venv/bin/python
	$(PIP) uv

acceptance-reduced: .venv/installed-test peer
	$(PYTEST) --no-loadscope-reorder tests/acceptance

# Every test at full size, which takes hours. Its figures are in docs/.
acceptance: .venv/installed-test peer
	$(BIN)/pytest --ignore tests/extras --full-size --capture=no

bench: .venv/installed-test .venv/installed-ablate peer
	$(BIN)/python -m benchmarks

# Rebuilds the built-in language identifier. DATA holds the files that docs/extending.md lists.
DATA ?= ../shared/data
identifier: .venv/installed-ablate
	$(BIN)/python -m training.identifier $(DATA)

# Rebuilds the built-in extractor, from the pages in DATA that docs/extending.md lists.
extractor: .venv/installed-ablate
	$(BIN)/python -m training.extractor $(DATA)

# Rebuilds the junk scores, from the files in DATA that docs/extending.md lists.
junk: .venv/installed-ablate
	$(BIN)/python -m training.junk $(DATA)

# datatrove, the peer of tests and benchmarks, in an environment of its own.
peer: .venv-peer/installed

.venv/bin/python:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("fineduck needs Python 3.11, 3.12 or 3.13: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/bin/python
	$(PIP) --editable .
	touch $@

.venv/installed-%: pyproject.toml | .venv/bin/python
	$(PIP) --editable '.[$*]'
	touch .venv/installed $@

.venv-peer/installed: benchmarks/peer/requirements.txt
	$(PYTHON) -m venv .venv-peer
	.venv-peer/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

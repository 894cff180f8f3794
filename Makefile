PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install

demo: install
	$(BIN)/lagcn predict examples/reviews.csv --output-format table

test: lint .venv/transformers-4.57
	$(BIN)/pytest -q

# The repository's root is the package, so mypy and import-linter get it through a link with the package's name.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	link=$$(mktemp -d) && ln -s "$(CURDIR)" $$link/lagcn && cd $$link \
		&& "$(CURDIR)/$(BIN)/mypy" -p lagcn --config-file lagcn/pyproject.toml --cache-dir "$(CURDIR)/.mypy_cache" \
		&& PYTHONPATH=. "$(CURDIR)/$(BIN)/lint-imports" lagcn/pyproject.toml --no-cache; \
		status=$$?; rm -r $$link; exit $$status

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt -e ".[dev]"
	touch $@

# The release that Inference Endpoints pins, for the remote code's tests. Its other dependencies are the environment's.
.venv/transformers-4.57: | .venv/installed
	rm -rf $@.tmp
	$(BIN)/pip install -q --no-deps --target $@.tmp transformers==4.57.6 huggingface_hub==0.36.2 tokenizers==0.22.2
	mv $@.tmp $@

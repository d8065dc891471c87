# The releases in constraints.txt have wheels for these.
PYTHONS := 3.11 3.12 3.13 3.14
IS_TESTED := import sys; sys.exit("%d.%d" % sys.version_info[:2] not in "$(PYTHONS)".split())
PYTHON ?= $(firstword $(foreach name,python3 $(addprefix python,$(PYTHONS)),\
	$(shell $(name) -c '$(IS_TESTED)' 2>/dev/null && echo $(name))) python3)
VENV := $(CURDIR)/.venv
export PATH := $(VENV)/bin:$(PATH)
BUILD := .venv/bin/jupyter-book build . --warningiserror --nitpick --keep-going
PYTEST := OMP_NUM_THREADS=1 .venv/bin/python -m pytest --numprocesses auto --dist loadgroup

.PHONY: book draft test test-all test-slow notebooks colab lab pdf bench lint clean

book: .venv/book-installed
	$(BUILD)
	@test -f _build/html/chapters/index.html
	@echo "Open file://$(CURDIR)/_build/html/index.html"

draft: .venv/book-installed
	PCH_ONLY="$(or $(ONLY),none)" $(BUILD) --path-output _build/draft
	@echo "Open file://$(CURDIR)/_build/draft/_build/html/index.html"

test: .venv/dev-installed
	$(PYTEST) -m "not slow"

test-all: test test-slow

test-slow: .venv/dev-installed .venv/lowest-installed book
	$(PYTEST) -m slow

notebooks: .venv/book-installed
	@.venv/bin/python -m _ext.notebooks

colab: .venv/book-installed
	rm -rf _build/colab
	.venv/bin/python -m _ext.notebooks.colab _build/colab

lab: .venv/book-installed
	JUPYTER_CONFIG_DIR="$(VENV)/etc/jupyter" bash postBuild
	.venv/bin/jupyter lab --allow-root --LabApp.default_url=/lab/tree/notebooks/index.ipynb

pdf: .venv/book-installed
	@.venv/bin/python -m _ext.site.latex
	LATEXMKOPTS="-quiet -halt-on-error" $(BUILD) --builder pdflatex --path-output _build/print
	cp _build/print/_build/latex/book.pdf _build/book.pdf
	@echo "Open file://$(CURDIR)/_build/book.pdf"

bench: .venv/dev-installed
	.venv/bin/python -m tests.benchmarks $(ONLY)

lint: .venv/dev-installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

clean:
	rm -rf _build

.venv/book-installed: requirements.txt constraints.txt pyproject.toml
	@test -x .venv/bin/pip || $(PYTHON) -c '$(IS_TESTED)' || \
		{ echo "The book needs one of Python $(PYTHONS). Install one, or name it: make PYTHON=/path/to/python"; exit 1; }
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev-installed: .venv/book-installed
	.venv/bin/python -m pip install --quiet -r requirements.txt -e '.[dev,grading]'
	touch $@

# The oldest releases that pyproject.toml allows, and what it takes to run a notebook with them.
.venv/lowest-installed: .venv/dev-installed
	.venv/bin/uv venv --quiet --clear --python .venv/bin/python .venv/lowest
	.venv/bin/uv pip install --quiet --python .venv/lowest --resolution lowest-direct \
		--only-binary :all: -r pyproject.toml 'scikit-learn>=1.5' 'ipykernel>=6.29' 'nbclient>=0.10'
	touch $@

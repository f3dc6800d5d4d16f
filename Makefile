PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint galaxy platforms test-platforms lock bundled-model frameshift-model gene-model orf-model benchmarks scale

demo: $(BIN)/.installed  ## Run the bundled example
	$(BIN)/cdsift demo -o demo --threads 2

test: $(BIN)/.installed  ## Everything but the platforms
	$(BIN)/pytest -n 2 --dist worksteal --durations 10

lint: $(BIN)/.lint $(BIN)/.train  ## mypy needs PyTorch, to check the training code
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

galaxy: $(BIN)/.installed build/galaxy/.installed  ## Start a local Galaxy with the suite loaded
	PATH="$(CURDIR)/$(BIN):$$PATH" build/galaxy/bin/python galaxy/serve.py

platforms: $(BIN)/.installed build/galaxy/.installed build/planemo/.installed  ## Install them and build the image
	tests/platforms/install.sh
	$(BIN)/python -m tests.platforms.image

# Galaxy, Nextflow and Slurm spend much of their time waiting, so their files run side by side.
test-platforms: platforms  ## Needs root, on Debian
	$(BIN)/pytest tests/platforms -n 2 --dist loadfile --durations 10

lock: $(BIN)/uv  ## Pin the image's dependencies anew
	$(BIN)/uv pip compile pyproject.toml --quiet --upgrade --python-version 3.11 --universal --generate-hashes \
		--no-annotate --custom-compile-command 'make lock' -o containers/requirements.txt

# These need the real genomes and the peers that docs/contributing.md lists. Each rewrites its tables in docs/.
MEASURE := $(BIN)/python -m tests.benchmarks

bundled-model: $(BIN)/.bench
	$(MEASURE).bundled_model
	$(MEASURE).share_model

frameshift-model: $(BIN)/.bench $(BIN)/.train
	$(MEASURE).frameshift_model

gene-model: $(BIN)/.bench $(BIN)/.train
	$(MEASURE).gene_model

orf-model: $(BIN)/.bench $(BIN)/.train
	$(MEASURE).orf_model

benchmarks: $(BIN)/.bench
	$(MEASURE).speed

scale: $(BIN)/.bench
	$(MEASURE).scale

results-%: $(BIN)/.bench  ## ami, bamm, ar, frame, transcripts, genes, spliced, noisy, comparison or parents
	$(MEASURE).results_$* $(ARGS)

$(BIN)/.bench $(BIN)/.lint: $(BIN)/.%: $(BIN)/.installed
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@

# PyTorch takes gigabytes, so `make test` does without it.
$(BIN)/.train: $(BIN)/.installed | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirements pyproject.toml --extra train
	touch $@

$(BIN)/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

$(BIN)/uv: | $(BIN)/.installed
	$(BIN)/pip install --quiet uv

# Galaxy and Planemo pin different versions of the same libraries, so each has an environment of its own.
galaxy_PACKAGES := galaxy==26.1.1
planemo_PACKAGES := planemo

build/%/.installed: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/$*
	$(BIN)/uv pip install --quiet --compile-bytecode --python build/$*/bin/python $($*_PACKAGES)
	touch $@

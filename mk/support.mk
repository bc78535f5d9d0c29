.PHONY: train-support eval-support bench-support

SUPPORT = go run ./tools/support -cache $(CACHE)/support
TORCH := $(CACHE)/torch

train-support: models ## Refit the few weights that turn the model's odds into verdicts
	$(SUPPORT) -train internal/read/support/weights.json $(DATA)

eval-support: models ## Cross-validate verdicts, falsify real sentences, and score relations
	$(SUPPORT) $(DATA)

$(TORCH)/bin/python:
	$(CONDA) create --quiet --yes --prefix $(TORCH) --override-channels --channel conda-forge python=3.12 pytorch-cpu transformers=5

bench-support: models $(TORCH)/bin/python ## Time the entailment model on one core beside PyTorch
	go run ./bench/models -python $(TORCH)/bin/python -judge

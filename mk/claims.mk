.PHONY: train-claims train-summary eval-claims eval-summary

# Training reads the word embeddings of this model (Apache 2.0).
CLAIMS_VECTORS_MODEL := sentence-transformers/all-MiniLM-L6-v2
CLAIMS_VECTORS := $(CACHE)/claims/vectors

$(CLAIMS_VECTORS)/model.safetensors:
	python3 -m venv $(CACHE)/claims/venv
	$(CACHE)/claims/venv/bin/pip install --quiet huggingface_hub
	$(CACHE)/claims/venv/bin/hf download $(CLAIMS_VECTORS_MODEL) vocab.txt model.safetensors --local-dir $(CLAIMS_VECTORS)

# Each step is compiled with the models of those before. The last two read the entities.
train-claims: $(CLAIMS_VECTORS)/model.safetensors
	set -e; for step in verbs statements sentences antecedents pages; do \
		go run ./tools/claims $$step $(DATA) $(CLAIMS_VECTORS) internal/analyze/claims/judge/models; \
	done

train-summary: $(CLAIMS_VECTORS)/model.safetensors
	go run ./tools/summary train $(DATA)/pages $(CLAIMS_VECTORS) internal/analyze/summary/models

eval-claims:
	go run ./tools/claims eval $(DATA)

eval-summary:
	go run ./tools/summary eval $(DATA)/text/summaries

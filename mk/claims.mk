.PHONY: train-claims eval-claims eval-summary

# Training reads the word embeddings of this model (Apache 2.0).
CLAIMS_VECTORS_MODEL := sentence-transformers/all-MiniLM-L6-v2
CLAIMS_VECTORS := $(CACHE)/claims/vectors

$(CLAIMS_VECTORS)/model.safetensors:
	python3 -m venv $(CACHE)/claims/venv
	$(CACHE)/claims/venv/bin/pip install --quiet huggingface_hub
	$(CACHE)/claims/venv/bin/hf download $(CLAIMS_VECTORS_MODEL) vocab.txt model.safetensors --local-dir $(CLAIMS_VECTORS)

# The verbs come first, as the second step is compiled with them.
train-claims: $(CLAIMS_VECTORS)/model.safetensors
	go run ./tools/claims verbs $(DATA)/text internal/analyze/claims/judge/models
	go run ./tools/claims train $(DATA)/text $(CLAIMS_VECTORS) internal/analyze/claims/judge/models

eval-claims:
	go run ./tools/claims eval $(DATA)/text

eval-summary:
	go run ./tools/summary $(DATA)/text/summaries

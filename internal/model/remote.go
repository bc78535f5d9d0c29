package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/text"
)

const (
	// remoteBatch is the most that Text Embeddings Inference takes by default.
	remoteBatch = 32
	// remoteTextBytes holds a passage in any script, and stays under the 8,192 tokens past which OpenAI refuses.
	remoteTextBytes = 4 << 10
	// A request has remoteTimeout, which is what a search can wait, and
	// remoteTextTimeout for each text, which a server without a GPU may need.
	remoteTimeout     = 8 * time.Second
	remoteTextTimeout = 2 * time.Second
	// maxReplyBytes is several times a full batch of the widest vectors.
	maxReplyBytes = 32 << 20
	// maxRefusalBytes of a server's complaint say enough.
	maxRefusalBytes = 300
)

// errReplaced keeps the vectors of a server's new model from passing for the old one's.
var errReplaced = errors.New("it has changed its model")

// unproxied carries plain HTTP, in which a proxy would read the key and the pages' text.
var unproxied = &http.Transport{IdleConnTimeout: time.Minute}

// remote is a server of OpenAI's embeddings API.
type remote struct {
	endpoint   *url.URL
	model, key string
	transport  http.RoundTripper
	served     servedModel // by the first reply, before the embedder is shared
}

// servedModel is all that replies tell of the model, since some servers ignore the name that they are asked for.
type servedModel struct {
	name       string
	dimensions int
}

// embeddingsEndpoint accepts a server's address, its API's base URL, or the endpoint itself.
func embeddingsEndpoint(address string) (*url.URL, error) {
	u, ok := parseHTTPURL(address)
	if !ok {
		return nil, errors.New("SB_EMBED_URL is not a URL such as http://localhost:11434/v1")
	}
	u.Path = cmp.Or(strings.TrimRight(u.Path, "/"), "/v1")
	if !strings.HasSuffix(u.Path, "/embeddings") {
		u.Path += "/embeddings"
	}
	return u, nil
}

// connectEmbedder returns an embedder that reports how each of its calls went.
func connectEmbedder(ctx context.Context, options Options, report func(error)) (*embedder, error) {
	endpoint, err := embeddingsEndpoint(options.EmbedURL)
	if err != nil {
		return nil, err
	}
	r := &remote{endpoint: endpoint, model: options.Embed, key: options.EmbedKey, transport: options.Transport}
	if endpoint.Scheme == "http" {
		r.transport = unproxied
	}
	e := &embedder{name: r.model, prompts: promptsByName(r.model)}
	e.encode = func(ctx context.Context, texts []string) ([][]float32, error) {
		if len(texts) == 0 {
			return nil, nil // which says nothing of the server
		}
		vectors, err := r.embed(ctx, texts)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		report(err)
		return vectors, err
	}
	if err := e.calibrate(ctx); err != nil {
		return nil, err
	}
	e.id = identify(endpoint.Host, endpoint.Path, r.model, r.served, e.prompts)
	return e, nil
}

func (r *remote) embed(ctx context.Context, texts []string) ([][]float32, error) {
	var vectors [][]float32
	for batch := range slices.Chunk(texts, remoteBatch) {
		reply, err := r.post(ctx, batch)
		if err == nil {
			vectors, err = r.appendVectors(vectors, reply, len(batch))
		}
		if err != nil {
			return nil, fmt.Errorf("the embeddings server at %s: %w", r.endpoint.Host, err)
		}
	}
	return vectors, nil
}

type embeddingsReply struct {
	Model string      `json:"model"`
	Data  []embedding `json:"data"`
}

type embedding struct {
	Index  int       `json:"index"`
	Vector []float32 `json:"embedding"`
}

func (r *remote) post(ctx context.Context, texts []string) (reply embeddingsReply, err error) {
	inputs := make([]string, len(texts))
	for i, input := range texts {
		inputs[i] = cmp.Or(text.Clip(input, remoteTextBytes), " ") // an empty input is refused
	}
	body, err := json.Marshal(map[string]any{"model": r.model, "input": inputs, "encoding_format": "float"})
	if err != nil {
		return reply, err
	}
	timeout := remoteTimeout + time.Duration(len(texts))*remoteTextTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it gave no answer in %s", timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := send(r.transport, request, r.key)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return reply, refusal(response)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(&reply); err != nil {
		return reply, fmt.Errorf("its reply is not a list of embeddings: %w", err)
	}
	return reply, nil
}

func refusal(response *http.Response) error {
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
		return fmt.Errorf("it answered %s; check SB_EMBED_KEY", response.Status) // its words may quote the key
	}
	words, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusalBytes))
	return fmt.Errorf("it answered %s: %q", response.Status, bytes.TrimSpace(words))
}

func (r *remote) appendVectors(vectors [][]float32, reply embeddingsReply, count int) ([][]float32, error) {
	if len(reply.Data) != count {
		return nil, fmt.Errorf("it gave %d vectors for %d texts", len(reply.Data), count)
	}
	slices.SortStableFunc(reply.Data, func(a, b embedding) int { return cmp.Compare(a.Index, b.Index) })
	for _, item := range reply.Data {
		served := servedModel{reply.Model, len(item.Vector)}
		switch {
		case served.dimensions == 0:
			return nil, errors.New("it gave an empty vector")
		case r.served.dimensions == 0:
			r.served = served
		case r.served != served:
			return nil, errReplaced
		}
		vectors = append(vectors, item.Vector)
	}
	return vectors, nil
}

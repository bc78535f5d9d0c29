// Package typesense keeps the search index on a Typesense server or cluster.
// It uses only what releases from 0.24.1 on have in common.
package typesense

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/typesense/typesense-go/v3/typesense/api"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
	"semantic-browser/internal/page"
)

// DefaultTimeout is the reference API's.
const DefaultTimeout = 3 * time.Second

// Config says where Typesense is.
type Config struct {
	// URLs are the nodes of one cluster.
	URLs   []string
	APIKey string
	// Timeout bounds one read from one node. A write may take twenty times as long.
	Timeout time.Duration
	// Tenant has collections of its own. It is empty for the default one.
	Tenant string
}

// Index is a client of one Typesense cluster.
type Index struct {
	record.Searcher

	cluster *cluster
	api     *api.Client
	// prefix stands before each slug, which holds no dot and so cannot reach past it.
	prefix string
}

var _ index.Index = (*Index)(nil)

// New checks the configuration. It does not contact the server.
func New(config Config) (*Index, error) {
	if len(config.URLs) == 0 {
		return nil, page.Errorf(page.CodeInvalidRequest, "no Typesense URL is given; give one such as http://localhost:8108")
	}
	if config.APIKey == "" {
		return nil, page.Errorf(page.CodeInvalidRequest, "no Typesense API key is given; set SB_TYPESENSE_API_KEY, or typesense.apiKey in a request")
	}
	nodes := make([]*url.URL, len(config.URLs))
	for i, address := range config.URLs {
		node, err := page.ParseURL(address)
		if err != nil {
			return nil, page.Errorf(page.CodeInvalidRequest, "a Typesense URL is malformed; give one such as http://localhost:8108")
		}
		node.Path = cmp.Or(node.Path, "/")
		nodes[i] = node
	}
	const longestTimeout = time.Hour // What Typesense advises for the largest imports.
	x := &Index{cluster: newCluster(nodes, min(cmp.Or(max(config.Timeout, 0), DefaultTimeout), longestTimeout))}
	if config.Tenant != "" {
		x.prefix = "tenant." + config.Tenant + "."
	}
	x.Searcher = record.NewSearcher(x)
	var err error
	// The cluster puts a node's address in front of each path.
	x.api, err = api.NewClient("/", api.WithHTTPClient(x.cluster), api.WithAPIKey(config.APIKey))
	return x, err
}

// Ping implements index.Index. Unlike /health, its request needs the key.
func (x *Index) Ping(ctx context.Context) error {
	return unless(http.StatusNotFound, check(x.api.GetCollection(ctx, x.prefix+string(index.Pages)))) //nolint:bodyclose // check closes it.
}

// Close implements index.Index.
func (x *Index) Close() error {
	x.cluster.client.CloseIdleConnections()
	return nil
}

// refusal is an answer of Typesense that is not a success.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return fmt.Sprintf("status %d: %.300s", r.status, r.message) }

func refused(status int, message string) error {
	advice := "Typesense refused a request; the server's log has its reason"
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		advice = "Typesense refused the API key; give one that may manage collections, aliases and documents"
	case http.StatusUnprocessableEntity:
		advice = "Typesense refused a request, as it does when short of disk or memory; the server's log has its reason"
	}
	return page.Errorf(page.CodeIndexUnavailable, "%s", advice).Because(&refusal{status, message})
}

func hasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*refusal](err)
	return ok && refusal.status == status
}

// unless drops a refusal that leaves things as the caller wants them.
func unless(status int, err error) error {
	if hasStatus(err, status) {
		return nil
	}
	return err
}

// bodyOf returns the body of a successful reply, or else a coded error.
func bodyOf(response *http.Response, err error) ([]byte, error) {
	if errors.Is(err, context.Canceled) {
		return nil, err
	} else if err != nil {
		return nil, page.Errorf(page.CodeIndexUnavailable, "Typesense is unreachable or not ready; check that it is running at its URL").Because(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		return nil, refused(response.StatusCode, strings.TrimSpace(string(body)))
	}
	return body, err
}

// check is bodyOf for a reply that says nothing more.
func check(response *http.Response, err error) error {
	_, err = bodyOf(response, err)
	return err
}

func decode[Reply any](response *http.Response, err error) (Reply, error) {
	var reply Reply
	body, err := bodyOf(response, err)
	if err != nil {
		return reply, err
	}
	return reply, garbled(json.Unmarshal(body, &reply))
}

func garbled(cause error) error {
	if cause == nil {
		return nil
	}
	return page.Errorf(page.CodeIndexUnavailable, "the reply from Typesense makes no sense; check that its URL leads to a Typesense server").Because(cause)
}

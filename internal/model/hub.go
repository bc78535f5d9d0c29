package model

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	defaultEndpoint = "https://huggingface.co"
	// defaultPatience is how long a download may bring nothing. A mirror may have to fetch the file first.
	defaultPatience = time.Minute
)

// Hub is Hugging Face, or a mirror of it. The zero value is the public one.
type Hub struct {
	Endpoint, Token string
	// Patience is how long the hub may stay silent.
	Patience time.Duration
	// Transport may be nil, for net/http's own.
	Transport http.RoundTripper
}

// HubFromEnvironment reads the variables that Hugging Face's own clients read.
func HubFromEnvironment(getenv func(string) string) Hub {
	value := func(name string) string { return strings.TrimSpace(getenv(name)) }
	seconds, _ := strconv.ParseUint(value("HF_HUB_DOWNLOAD_TIMEOUT"), 10, 31) // 0 leaves the default
	return Hub{Endpoint: value("HF_ENDPOINT"), Token: value("HF_TOKEN"), Patience: time.Duration(seconds) * time.Second}
}

var errNotOnHub = errors.New("the hub has no such file")

var (
	commitHash = regexp.MustCompile(`^[0-9a-f]{40}$`)
	sha256Hash = regexp.MustCompile(`\b[0-9a-f]{64}\b`)
)

// latest asks the hub which files a model has now.
func (h Hub) latest(ctx context.Context, name string) (r release, err error) {
	r.commit = "main"
	for _, file := range modelFiles {
		response, err := h.request(ctx, http.MethodHead, name, r.commit, file, 0)
		if errors.Is(err, errNotOnHub) && !slices.Contains(requiredFiles, file) {
			continue
		}
		if err != nil {
			return r, fmt.Errorf("%s: %w", file, err)
		}
		response.Body.Close()
		if commit := hubHeader(response, "X-Repo-Commit"); commitHash.MatchString(commit) {
			r.commit = commit
		}
		// The hub tags a large file with its SHA-256, and a small one with Git's hash.
		tag := cmp.Or(hubHeader(response, "X-Linked-Etag"), response.Header.Get("Etag"))
		r.files = append(r.files, hubFile{file, response.ContentLength, sha256Hash.FindString(tag)})
	}
	return r, nil
}

// hubHeader also looks in the redirects, since the hub leaves large files to other hosts.
func hubHeader(response *http.Response, name string) (value string) {
	for ; response != nil && value == ""; response = response.Request.Response {
		value = response.Header.Get(name)
	}
	return value
}

// request asks for a file from an offset on. The reply has all of it unless its status is 206.
func (h Hub) request(ctx context.Context, method, name, commit, file string, offset int64) (*http.Response, error) {
	endpoint, ok := parseHTTPURL(cmp.Or(h.Endpoint, defaultEndpoint))
	if !ok {
		return nil, errors.New("HF_ENDPOINT is not a URL such as " + defaultEndpoint)
	}
	ctx, watch := newWatchdog(ctx, cmp.Or(h.Patience, defaultPatience))
	request, err := http.NewRequestWithContext(ctx, method, endpoint.JoinPath(name, "resolve", commit, file).String(), nil)
	if err != nil {
		return nil, errors.Join(err, watch.Close())
	}
	request.Header.Set("Accept-Encoding", "identity") // so that sizes and offsets are the file's
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := send(h.Transport, request, h.Token)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s cannot be reached: %w", endpoint.Host, err), watch.Close())
	}
	watch.body, response.Body = response.Body, watch
	switch response.StatusCode {
	case http.StatusOK, http.StatusPartialContent:
		return response, nil
	case http.StatusNotFound:
		err = errNotOnHub
	case http.StatusUnauthorized, http.StatusForbidden:
		err = fmt.Errorf("%s answered %s; check the model's name, and HF_TOKEN if it is private", endpoint.Host, response.Status)
	default:
		err = fmt.Errorf("%s answered %s", endpoint.Host, response.Status)
	}
	return nil, errors.Join(err, watch.Close())
}

// watchdog is a reply's body that ends its request when nothing has come for a while.
type watchdog struct {
	body     io.ReadCloser
	patience time.Duration
	timer    *time.Timer
	cancel   context.CancelCauseFunc
}

func newWatchdog(ctx context.Context, patience time.Duration) (context.Context, *watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(patience, func() { cancel(fmt.Errorf("nothing came for %s", patience)) })
	return ctx, &watchdog{http.NoBody, patience, timer, cancel}
}

func (w *watchdog) Read(p []byte) (int, error) {
	w.timer.Reset(w.patience)
	return w.body.Read(p)
}

func (w *watchdog) Close() error {
	defer w.cancel(nil)
	w.timer.Stop()
	return w.body.Close()
}

func parseHTTPURL(address string) (*url.URL, bool) {
	u, err := url.Parse(address)
	return u, err == nil && u.Host != "" && slices.Contains([]string{"http", "https"}, u.Scheme)
}

// send makes a request to a server that the operator named. Its errors leave out the URL, which may hold a key.
func send(transport http.RoundTripper, request *http.Request, token string) (*http.Response, error) {
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := (&http.Client{Transport: transport}).Do(request)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, fmt.Errorf("%w; if its authority is your own, add that to SB_CA_FILE", errors.Unwrap(err))
	}
	return response, errors.Unwrap(err)
}

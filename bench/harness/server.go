package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	// startTimeout allows for a cold start of Chromium on a busy machine.
	startTimeout = time.Minute
	// RequestTimeout is far above any wait that a benchmark asks for. A request that takes longer has hung.
	RequestTimeout = 90 * time.Second
)

// Server is the product's binary, running on loopback with a data folder of its own.
type Server struct {
	URL string
	// Dir holds the server's data, its log (server.log) and its temporary files (tmp).
	Dir     string
	command *exec.Cmd
	client  http.Client
}

// StartServer runs a binary that can reach 127.0.0.1 and nothing else, and waits
// until it is ready. Each setting is NAME=value.
func StartServer(binary string, settings ...string) (*Server, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "sb-bench")
	if err != nil {
		return nil, err
	}
	server := &Server{URL: "http://" + address, Dir: dir, command: exec.Command(binary, "serve"), client: http.Client{Timeout: RequestTimeout}}
	server.command.Env = append(append(os.Environ(),
		"SB_LISTEN="+address, "SB_DATA_DIR="+filepath.Join(dir, "data"), "TMPDIR="+filepath.Join(dir, "tmp"),
		"SB_ALLOW_HOSTS=127.0.0.1", "SB_ALLOW_ONLY=true"), settings...)
	if err := server.start(); err != nil {
		log, _ := os.ReadFile(filepath.Join(dir, "server.log")) // There may be none.
		return nil, errors.Join(fmt.Errorf("starting %s: %w\n%s", binary, err, log), server.Close())
	}
	return server, nil
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func (s *Server) start() error {
	log, err := os.Create(filepath.Join(s.Dir, "server.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	s.command.Stdout, s.command.Stderr = log, log
	if err := cmp.Or(os.Mkdir(filepath.Join(s.Dir, "tmp"), 0o700), s.command.Start()); err != nil {
		return err
	}
	for deadline := time.Now().Add(startTimeout); ; time.Sleep(50 * time.Millisecond) {
		if err := s.Get("/v1/ready", nil); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// PID is the server's process id.
func (s *Server) PID() int { return s.command.Process.Pid }

// TempFiles lists what the server has in its temporary folder, such as browser profiles.
func (s *Server) TempFiles() []string {
	files, _ := filepath.Glob(filepath.Join(s.Dir, "tmp", "*")) // The pattern is well formed.
	return files
}

// Close stops the server, and removes its folder.
func (s *Server) Close() error {
	var err error
	if process := s.command.Process; process != nil {
		s.client.CloseIdleConnections()
		err = cmp.Or(process.Signal(os.Interrupt), s.command.Wait())
	}
	return errors.Join(err, os.RemoveAll(s.Dir))
}

// APIError is a reply other than 2xx.
type APIError struct {
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (e *APIError) Error() string { return fmt.Sprintf("%d %s: %s", e.Status, e.Code, e.Message) }

// Get decodes a route's JSON into reply, which may be nil.
func (s *Server) Get(path string, reply any) error {
	response, err := s.client.Get(s.URL + path)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return decode(response, reply)
}

// Post sends request as JSON, and decodes the answer into reply, which may be nil.
func (s *Server) Post(path string, request, reply any) error {
	return s.PostContext(context.Background(), path, request, reply)
}

// PostContext is Post for a client that may hang up.
func (s *Server) PostContext(ctx context.Context, path string, request, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return s.post(ctx, path, "application/json", body, reply)
}

// Upload sends a file to /v1/documents.
func (s *Server) Upload(name string, file []byte) error {
	return s.post(context.Background(), "/v1/documents?name="+url.QueryEscape(name), "application/octet-stream", file, nil)
}

func (s *Server) post(ctx context.Context, path, contentType string, body []byte, reply any) error {
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	post.Header.Set("Content-Type", contentType)
	response, err := s.client.Do(post)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return decode(response, reply)
}

func decode(response *http.Response, reply any) error {
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusMultipleChoices:
		failure := &APIError{Status: response.StatusCode}
		if json.Unmarshal(body, failure) != nil {
			failure.Message = string(body)
		}
		return failure
	case reply == nil:
		return nil
	}
	return json.Unmarshal(body, reply)
}

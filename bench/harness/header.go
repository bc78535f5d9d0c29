package harness

import "net/http"

// With returns the Server as a caller who sends a header, such as a tenant's.
func (s *Server) With(name, value string) *Server {
	caller := *s
	caller.client.Transport = withHeader{name, value}
	return &caller
}

type withHeader struct{ name, value string }

func (h withHeader) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set(h.name, h.value)
	return http.DefaultTransport.RoundTrip(request)
}

package blob

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestS3AsksForARoleOnAWSAlone(t *testing.T) {
	for host, want := range map[string]bool{
		"s3.amazonaws.com": true, "s3-fips.us-east-1.amazonaws.com:443": true, "s3.cn-north-1.amazonaws.com.cn": true,
		"bucket.vpce-1a2b-3c4d.s3.eu-west-1.vpce.amazonaws.com": true,
		"minio:9000": false, "minio.elb.amazonaws.com": false, "notamazonaws.com": false, "s3.amazonaws.com.example.org": false,
	} {
		assert.Equal(t, want, len(providersFor(host)) > len(providersFor("")), host)
	}
}

// With keys and a region, signing a URL asks nothing of any server.
func TestS3KeepsToTheHostThatPrivateDNSCovers(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	for endpoint, want := range map[string]string{
		"s3.amazonaws.com": "pages.s3.eu-west-1.amazonaws.com",
		"https://s3.dualstack.eu-west-1.amazonaws.com": "pages.s3.dualstack.eu-west-1.amazonaws.com",
	} {
		client, err := newS3Client(endpoint, "eu-west-1")
		require.NoError(t, err)
		signed, err := client.PresignedGetObject(t.Context(), "pages", "a", time.Minute, nil)
		require.NoError(t, err)
		assert.Equal(t, want, signed.Host)
	}
}

func TestS3SaysThatItFoundNoCredentials(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	defer server.Close()
	address := &url.URL{Host: "pages", RawQuery: "region=here&endpoint=" + server.URL}
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(t.TempDir(), "none"))
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(t.TempDir(), "none"))
	for _, name := range []string{"AWS_ACCESS_KEY", "AWS_SECRET_KEY", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"} {
		t.Setenv(name, "")
	}
	_, err := openS3(t.Context(), address)
	require.ErrorContains(t, err, "no credentials were found")

	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	_, err = openS3(t.Context(), address)
	require.ErrorContains(t, err, "Access Denied")
	assert.NotContains(t, err.Error(), "no credentials")
}

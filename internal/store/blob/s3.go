package blob

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// s3Attempts rides out a restart of one gateway, yet reports an outage within seconds.
const s3Attempts = 4

type s3 struct {
	client         *minio.Client
	bucket, prefix string
}

// openS3 reads s3://bucket/prefix?endpoint=URL&region=NAME, and creates the bucket if it is missing.
func openS3(ctx context.Context, address *url.URL) (Bucket, error) {
	query := address.Query()
	for name := range query {
		if name != "endpoint" && name != "region" {
			return nil, fmt.Errorf("SB_BLOB_URL takes the parameters endpoint and region, not %q", name)
		}
	}
	endpoint := cmp.Or(query.Get("endpoint"), os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "s3.amazonaws.com")
	client, err := newS3Client(endpoint, cmp.Or(query.Get("region"), os.Getenv("AWS_REGION")))
	if err != nil {
		return nil, fmt.Errorf("SB_BLOB_URL has a bad endpoint: %w", err)
	}
	bucket := s3{client: client, bucket: address.Host, prefix: strings.Trim(address.Path, "/")}
	exists, err := client.BucketExists(ctx, bucket.bucket)
	if err == nil && !exists {
		// Another replica may create it first, so only the check afterwards counts.
		if err = client.MakeBucket(ctx, bucket.bucket, minio.MakeBucketOptions{}); bucket.Ping(ctx) == nil {
			err = nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open S3 bucket %q: %w%s", bucket.bucket, err, adviceOn(client, err))
	}
	return bucket, nil
}

// adviceOn names the likely cause of a refusal, since the client goes on unsigned when it finds no credentials.
func adviceOn(client *minio.Client, err error) string {
	if minio.ToErrorResponse(err).StatusCode == http.StatusForbidden {
		if found, _ := client.GetCreds(); found.AccessKeyID == "" {
			return " (no credentials were found; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or, on AWS, give the machine or the pod a role)"
		}
	}
	return ""
}

func newS3Client(endpoint, region string) (*minio.Client, error) {
	host, insecure := strings.CutPrefix(endpoint, "http://")
	host = strings.Trim(strings.TrimPrefix(host, "https://"), "/")
	transport, err := minio.DefaultTransport(!insecure)
	if err != nil {
		return nil, err
	}
	transport.Proxy = proxyForHTTPS
	client, err := minio.New(host, &minio.Options{
		Creds: credentials.NewChainCredentials(providersFor(host)), Secure: !insecure, Region: region, MaxRetries: s3Attempts, Transport: transport,
	})
	if err != nil {
		return nil, err
	}
	client.SetS3EnableDualstack(strings.Contains(host, ".dualstack.")) // A private endpoint's DNS covers only the plain names.
	return client, nil
}

// proxyForHTTPS keeps plain HTTP from a proxy, which would read the artifacts, or a role's keys.
func proxyForHTTPS(request *http.Request) (*url.URL, error) {
	if request.URL.Scheme != "https" {
		return nil, nil
	}
	return http.ProxyFromEnvironment(request)
}

// awsHost also takes AWS's private, FIPS and Chinese endpoints.
var awsHost = regexp.MustCompile(`(?i)(^|\.)s3([.-].+)?\.amazonaws\.com(\.cn)?(:\d+)?$`)

func providersFor(host string) []credentials.Provider {
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	if awsHost.MatchString(host) {
		// A machine's role is good for AWS alone, so no other endpoint makes us ask for it.
		providers = append(providers, &credentials.IAM{})
	}
	return providers
}

func (s s3) Put(ctx context.Context, key string, data []byte) error {
	_, err := s.client.PutObject(ctx, s.bucket, path.Join(s.prefix, key), bytes.NewReader(data), int64(len(data)),
		minio.PutObjectOptions{DisableMultipart: true})
	return err
}

func (s s3) Get(ctx context.Context, key string) ([]byte, error) {
	object, err := s.client.GetObject(ctx, s.bucket, path.Join(s.prefix, key), minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	defer object.Close()
	data, err := io.ReadAll(object)
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, ErrNotFound
	}
	return data, err
}

func (s s3) Delete(ctx context.Context, key string) error {
	return s.client.RemoveObject(ctx, s.bucket, path.Join(s.prefix, key), minio.RemoveObjectOptions{})
}

func (s s3) Ping(ctx context.Context) error {
	exists, err := s.client.BucketExists(ctx, s.bucket)
	if err == nil && !exists {
		return fmt.Errorf("S3 bucket %q does not exist", s.bucket)
	}
	return err
}

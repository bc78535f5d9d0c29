// Package blob keeps immutable byte strings under keys, in files or in S3.
package blob

import (
	"context"
	"errors"
	"fmt"
	"net/url"
)

// ErrNotFound is returned for a key that holds nothing.
var ErrNotFound = errors.New("blob: not found")

// Bucket is safe for concurrent use. Keys are slash-separated relative paths.
type Bucket interface {
	// Put is atomic, and durable when it returns.
	Put(ctx context.Context, key string, data []byte) error
	Get(ctx context.Context, key string) ([]byte, error)
	// Delete succeeds also when the key holds nothing.
	Delete(ctx context.Context, key string) error
	// DeleteFolder deletes every key below a folder.
	DeleteFolder(ctx context.Context, name string) error
	Ping(ctx context.Context) error
}

// Open returns the bucket at an s3:// or file:// URL.
func Open(ctx context.Context, address string) (Bucket, error) {
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		return nil, errors.New("SB_BLOB_URL is malformed; give one such as s3://bucket/prefix")
	case parsed.User != nil:
		return nil, errors.New("SB_BLOB_URL cannot hold credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	case parsed.Scheme == "s3":
		return openS3(ctx, parsed)
	case parsed.Scheme == "file" && (parsed.Host != "" || parsed.Path == ""):
		return nil, errors.New("SB_BLOB_URL must name a folder by its whole path, such as file:///mnt/artifacts")
	case parsed.Scheme == "file":
		return OpenDir(parsed.Path)
	default:
		return nil, fmt.Errorf("SB_BLOB_URL must start with s3:// or file://, not %q", parsed.Scheme)
	}
}

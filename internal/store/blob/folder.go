package blob

import (
	"context"
	"os"
	"path"

	"github.com/minio/minio-go/v7"
)

// Within returns the part of a bucket that lies in a folder.
func Within(bucket Bucket, name string) Bucket { return folder{bucket, name} }

type folder struct {
	whole Bucket
	name  string
}

func (f folder) Put(ctx context.Context, key string, data []byte) error {
	return f.whole.Put(ctx, path.Join(f.name, key), data)
}

func (f folder) Get(ctx context.Context, key string) ([]byte, error) {
	return f.whole.Get(ctx, path.Join(f.name, key))
}

func (f folder) Delete(ctx context.Context, key string) error {
	return f.whole.Delete(ctx, path.Join(f.name, key))
}

func (f folder) DeleteFolder(ctx context.Context, name string) error {
	return f.whole.DeleteFolder(ctx, path.Join(f.name, name))
}

func (f folder) Ping(ctx context.Context) error { return f.whole.Ping(ctx) }

func (d dir) DeleteFolder(_ context.Context, name string) error { return os.RemoveAll(d.path(name)) }

func (s s3) DeleteFolder(ctx context.Context, name string) error {
	options := minio.ListObjectsOptions{Prefix: path.Join(s.prefix, name) + "/", Recursive: true}
	for object := range s.client.ListObjectsIter(ctx, s.bucket, options) {
		if object.Err != nil {
			return object.Err
		}
		if err := s.client.RemoveObject(ctx, s.bucket, object.Key, minio.RemoveObjectOptions{}); err != nil {
			return err
		}
	}
	return ctx.Err()
}

//go:build unix

package surface_test

import (
	"bytes"
	"syscall"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/surface"
)

// BenchmarkSnapshot13KB takes a snapshot from its bytes to a verdict and a
// digest, beside what the schema library needs for the schema alone.
func BenchmarkSnapshot13KB(b *testing.B) {
	raw := marshal(b, queue(37))
	require.InDelta(b, 13<<10, len(raw), 512)
	plain := plainSchema(b)

	measure := func(name string, step func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			start := cpuTime(b)
			for b.Loop() {
				require.NoError(b, step())
			}
			b.ReportMetric(float64(b.N)/(cpuTime(b)-start).Seconds(), "snapshots/cpu-s")
		})
	}
	measure("AcceptAndDigest", func() error {
		verdict, err := surface.Accept(raw, "7")
		if err != nil || !verdict.Accepted {
			b.Fatal(err, verdict.Issues)
		}
		_, err = surface.Digest(verdict.Snapshot, surface.DigestOptions{})
		return err
	})
	measure("SchemaAlone", func() error {
		tree, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
		if err != nil {
			return err
		}
		return plain.Validate(tree)
	})
}

// cpuTime includes the garbage collector, and not what else the machine is doing.
func cpuTime(tb testing.TB) time.Duration {
	var usage syscall.Rusage
	require.NoError(tb, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// plainSchema is the embedded schema with the library's defaults.
func plainSchema(tb testing.TB) *jsonschema.Schema {
	compiled, err := jsonschema.NewCompiler().Compile("schema.json")
	require.NoError(tb, err)
	return compiled
}

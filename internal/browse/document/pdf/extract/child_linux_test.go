package extract

import (
	"bufio"
	"context"
	"io"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestChildEndsWithItsCaller(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var pid int
	_, err := run(ctx, nil, func(r io.Reader) {
		line, _ := bufio.NewReader(r).ReadString('\n')
		pid, _ = strconv.Atoi(strings.TrimSpace(line))
		cancel()
	}, "sh", "-c", "echo $$; exec /bin/sleep 600")

	require.ErrorIs(t, err, context.Canceled)
	require.Positive(t, pid)
	assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH)
}

func TestChildHasLimitedMemoryAndNoSecrets(t *testing.T) {
	t.Setenv("SB_API_KEYS", "secret")
	written, err := output(t.Context(), []byte("go\n"), "sh", "-c", `read line; ulimit -v; echo "$SB_API_KEYS"`)
	require.NoError(t, err)
	assert.Equal(t, strconv.Itoa(childMemory>>10)+"\n\n", string(written))
}

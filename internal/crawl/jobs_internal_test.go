package crawl

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

func TestALastingFaultIsLoggedOnce(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	logger := withoutRepeats(zap.New(core))

	for attempt := range 100 {
		fmt.Fprintln(warningWriter{logger}, "disk is full, attempt", attempt)
		logger.Error("crawl upkeep failed")
	}

	assert.Equal(t, 1, logs.FilterMessage("job queue").Len())
	assert.Equal(t, 1, logs.FilterMessage("crawl upkeep failed").Len())
}

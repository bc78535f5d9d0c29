package crawl

import (
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // A container may have no time zones of its own.

	"github.com/robfig/cron/v3"
)

// nextRun returns the first time after another that a cron line names. It fails with invalid_request.
func nextRun(line string, after time.Time) (time.Time, error) {
	next, err := parseNext(line, after)
	if err != nil {
		return time.Time{}, invalid("schedule is %.100q: %.200s; give a cron line of minute, hour, day, month and weekday, such as \"0 6 * * 1-5\"", line, err)
	}
	return next.UTC(), nil
}

func parseNext(line string, after time.Time) (time.Time, error) {
	fields := strings.Fields(line)
	if len(fields) == 1 && strings.Contains(line, "TZ=") { // The parser would panic.
		return time.Time{}, errors.New("it has only a time zone")
	}
	schedule, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return time.Time{}, err
	}
	if every, ok := schedule.(cron.ConstantDelaySchedule); ok && every.Delay < time.Minute {
		return time.Time{}, errors.New("that is more often than every minute")
	}
	// A line without a zone takes that of the time, and replicas must agree on it.
	next := schedule.Next(after.UTC())
	if next.IsZero() {
		return time.Time{}, errors.New("no such day comes within five years")
	}
	return next, nil
}

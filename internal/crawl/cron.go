package crawl

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // A container may have no time zones of its own.

	"github.com/robfig/cron/v3"
)

// cronFields are minute, hour, day, month and weekday.
const cronFields = 5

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
	if len(fields) >= cronFields {
		fields[len(fields)-1] = withSundayFirst(fields[len(fields)-1])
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
	for isSecondTime(schedule, next) {
		next = schedule.Next(next)
	}
	if next.IsZero() {
		return time.Time{}, errors.New("no such day comes within five years")
	}
	return next, nil
}

var (
	weekdays = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}
	// untilSunday matches a range from another weekday, and any step.
	untilSunday = regexp.MustCompile(`^([0-6]|mon|tue|wed|thu|fri|sat)-(?:7|sun)(?:/([1-9]))?$`)
)

// withSundayFirst rewrites weekdays that end the week on a Sunday, as in 7 or MON-SUN. Other crons take them, and the parser does not.
func withSundayFirst(field string) string {
	var parts []string
	for part := range strings.SplitSeq(field, ",") {
		switch match := untilSunday.FindStringSubmatch(strings.ToLower(part)); {
		case part == "7":
			parts = append(parts, "0")
		case match == nil:
			parts = append(parts, part)
		default:
			first, err := strconv.Atoi(match[1])
			if err != nil {
				first = slices.Index(weekdays, match[1])
			}
			step, _ := strconv.Atoi(match[2]) // It is 0 if there is none.
			for day := first; day <= len(weekdays); day += max(step, 1) {
				parts = append(parts, strconv.Itoa(day%len(weekdays)))
			}
		}
	}
	return strings.Join(parts, ",")
}

// isSecondTime reports whether a line's time of day has come already, before the clocks
// were put back. A line for every hour goes on through the hour that is repeated.
func isSecondTime(schedule cron.Schedule, at time.Time) bool {
	const everyHour = 1<<24 - 1
	spec, ok := schedule.(*cron.SpecSchedule)
	if !ok || spec.Location == time.Local || spec.Hour&everyHour == everyHour {
		return false
	}
	at = at.In(spec.Location)
	changed, _ := at.ZoneBounds()
	_, offset := at.Zone()
	_, formerOffset := changed.Add(-time.Second).Zone()
	return at.Sub(changed) < time.Duration(formerOffset-offset)*time.Second
}

package surface

import (
	"strconv"
	"time"
)

// parseInstant reads a timestamp of the schema's shape, if it names a real
// instant. A leap second is real where one can fall: at the end of a UTC month.
func parseInstant(timestamp string) (time.Time, bool) {
	const secondsAt, shortest = len("2006-01-02T15:04:"), len("2006-01-02T15:04:05Z")
	if len(timestamp) < shortest {
		return time.Time{}, false
	}
	// Go lets an offset reach 24:60, which RFC 3339 does not.
	offset := timestamp[len(timestamp)-len("00:00"):]
	if tooLarge := offset[:2] > "23" || offset[3:] > "59"; tooLarge && offset[4] != 'Z' {
		return time.Time{}, false
	}
	if timestamp[secondsAt:secondsAt+2] != "60" {
		instant, err := time.Parse(time.RFC3339, timestamp)
		return instant, err == nil
	}
	instant, err := time.Parse(time.RFC3339, timestamp[:secondsAt]+"59"+timestamp[secondsAt+2:])
	next := instant.Add(time.Second).UTC()
	return next, err == nil && next.Day() == 1 && next.Hour() == 0 && next.Minute() == 0
}

// age says how long before generatedAt a value was observed, as "1m30s old".
func age(observedAt, generatedAt string) string {
	observed, known := parseInstant(observedAt)
	generated, dated := parseInstant(generatedAt)
	if !known || !dated {
		return "age unknown"
	}
	// Not Sub, which saturates at 292 years.
	seconds := (generated.UnixMilli() - observed.UnixMilli()) / 1000
	if observed.After(generated) {
		return "dated " + span(-seconds) + " ahead"
	}
	return span(seconds) + " old"
}

// span writes seconds in their two largest units.
func span(seconds int64) string {
	units := [...]struct {
		seconds int64
		name    string
	}{{86400, "d"}, {3600, "h"}, {60, "m"}, {1, "s"}}
	for i, major := range units[:len(units)-1] {
		if seconds < major.seconds {
			continue
		}
		text := strconv.FormatInt(seconds/major.seconds, 10) + major.name
		if minor := units[i+1]; seconds%major.seconds >= minor.seconds {
			text += strconv.FormatInt(seconds%major.seconds/minor.seconds, 10) + minor.name
		}
		return text
	}
	return strconv.FormatInt(seconds, 10) + "s"
}

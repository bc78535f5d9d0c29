package harness

import (
	"fmt"
	"time"
)

const (
	// tolerance is how far above its warm level a resource may end.
	tolerance = 1.2
	// restTime lets tabs close and spares open before a measurement.
	restTime = 5 * time.Second
)

// Level is what the server holds when it has nothing to do.
type Level struct {
	Usage
	profiles int
}

// AtRest waits for the server to come to rest, and measures it.
func (s *Server) AtRest() (Level, error) {
	time.Sleep(restTime)
	usage, err := UsageOf(s.PID())
	return Level{usage, len(s.TempFiles())}, err
}

// CompareLevels prints two, and returns a fault for each resource that has grown.
func CompareLevels(warm, end Level) (faults []error) {
	fmt.Println("| At rest | Warm | At the end |\n| --- | --- | --- |")
	for _, row := range []struct {
		name      string
		warm, end int
	}{
		{"Memory (PSS, MB)", warm.Memory >> 20, end.Memory >> 20},
		{"Memory (anonymous, MB)", warm.Anonymous >> 20, end.Anonymous >> 20},
		{"Processes", warm.Processes, end.Processes},
		{"Descriptors", warm.Descriptors, end.Descriptors},
		{"Zombies", warm.Zombies, end.Zombies},
		{"Profiles", warm.profiles, end.profiles},
	} {
		fmt.Printf("| %s | %d | %d |\n", row.name, row.warm, row.end)
		if float64(row.end) > float64(row.warm)*tolerance {
			faults = append(faults, fmt.Errorf("%s rose from %d to %d", row.name, row.warm, row.end))
		}
	}
	return faults
}

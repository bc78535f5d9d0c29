package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"
	"go.uber.org/zap/zapcore"

	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/model"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service/tabs"
	"semantic-browser/internal/tenant"
)

// Settings configure the program. docs/settings.md describes each.
type Settings struct {
	Listen, DataDir string

	// Tenant is whose data a command works on.
	Tenant string

	Callers
	Network
	Crawls CrawlSettings

	ChromePath                           string
	PoolSize, QueueSize, HostConcurrency int

	Tabs         tabs.Limits
	AdvertiseURL string

	TypesenseURLs, TypesenseAllow []string
	TypesenseAPIKey               string

	SurfaceSize, MemoryLimit uint64
	OCRLanguages             string
	Models                   model.Options
	ReceiptKey               string

	DatabaseURL, BlobURL string
	RetainAge            time.Duration
	RetainSize           uint64

	LogLevel zapcore.Level
}

// maxSurfaceSize is what one row of a session may reasonably hold.
const maxSurfaceSize = 8 << 20

// Bind adds a flag for each setting, and sets the defaults.
func (s *Settings) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&s.Listen, "listen", "127.0.0.1:8080", "`address` to serve on")
	flags.StringVar(&s.DataDir, "data-dir", defaultDataDir(), "`folder` for the catalogue, artifacts and embedded index")
	flags.StringVar(&s.Tenant, "tenant", "", "`name` of the tenant whose data a command works on")
	s.Callers.bind(flags)
	s.Network.bind(flags)
	s.Crawls.bind(flags)
	flags.StringVar(&s.ChromePath, "chrome-path", "", "`path` of Chromium (default found on PATH, headless shell first)")
	flags.IntVar(&s.PoolSize, "pool-size", 0, "`pages` rendered at once (default by the number of cores)")
	flags.IntVar(&s.QueueSize, "queue-size", chromium.DefaultQueue, "`pages` that may wait for the browser")
	flags.IntVar(&s.HostConcurrency, "host-concurrency", 0, "`pages` of one host at once (default 32 for requests, fewer in a crawl)")
	flags.IntVar(&s.Tabs.Max, "max-tabs", tabs.DefaultMax, "`tabs` that may be open at once")
	flags.Var(age{&s.Tabs.Idle}, "tab-idle", "time without a call after which a tab is closed (default 5m)")
	flags.Var(age{&s.Tabs.Age}, "tab-age", "age at which a tab is closed (default 1h)")
	flags.StringVar(&s.AdvertiseURL, "advertise-url", "", "`URL` at which other replicas reach this one's tabs")
	flags.Var(list{&s.TypesenseURLs}, "typesense-url", "Typesense nodes (default the embedded index)")
	flags.StringVar(&s.TypesenseAPIKey, "typesense-api-key", "", "`key` of those nodes")
	flags.Var(list{&s.TypesenseAllow}, "typesense-allow", "Typesense servers that a request may name")
	flags.Var(size{&s.SurfaceSize}, "surface-size", "size of the largest Surface snapshot (default 256KiB)")
	flags.Var(size{&s.MemoryLimit}, "memory-limit", "memory that the server may use, Chromium aside, such as 1GiB (default half of the container's or the machine's)")
	flags.StringVar(&s.OCRLanguages, "ocr-languages", "eng", "Tesseract's `names` of the languages of scanned pages, such as eng+deu")
	bindModels(flags, &s.Models)
	flags.StringVar(&s.ReceiptKey, "receipt-key", "", "private `key` that signs receipts, in PEM or as a file's path (default one that is made and stored)")
	flags.StringVar(&s.DatabaseURL, "database-url", "", "postgres://… (default SQLite)")
	flags.StringVar(&s.BlobURL, "blob-url", "", "s3://bucket/prefix (default files)")
	flags.Var(age{&s.RetainAge}, "retain-age", "age, such as 90d or 12h, past which a page's earlier snapshots, and streamed apps, go")
	flags.Var(size{&s.RetainSize}, "retain-size", "size, such as 20GB, past which the oldest of those go")
	flags.TextVar(&s.LogLevel, "log-level", zapcore.InfoLevel, "`level`: debug, info, warn or error")
}

// ReadEnvironment sets each setting that no flag did from its variable: --data-dir from SB_DATA_DIR.
func (s *Settings) ReadEnvironment(flags *pflag.FlagSet, getenv func(string) string) error {
	var faults []error
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "SB_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		// A file of variables may have been saved with CRLF.
		if value := strings.TrimSpace(getenv(name)); value != "" && !flag.Changed {
			if flag.Value.Set(value) != nil {
				faults = append(faults, fmt.Errorf("%s is %q, which is not a valid %s", name, value, flag.Value.Type()))
			}
		}
	})
	return errors.Join(append(faults, s.validate(), s.Callers.validate())...)
}

func (s *Settings) validate() error {
	switch {
	case s.Tenant != "" && tenant.CheckName(s.Tenant) != nil:
		return fmt.Errorf("SB_TENANT: %w", tenant.CheckName(s.Tenant))
	case min(s.PoolSize, s.QueueSize, s.HostConcurrency) < 0 || !(s.RateLimit >= 0) || s.RetainAge < 0:
		return errors.New("SB_POOL_SIZE, SB_QUEUE_SIZE, SB_HOST_CONCURRENCY, SB_RATE_LIMIT and SB_RETAIN_AGE cannot be negative")
	case s.Tabs.Max < 1 || min(s.Tabs.Idle, s.Tabs.Age) < 0:
		return errors.New("SB_MAX_TABS must be 1 or more, and SB_TAB_IDLE and SB_TAB_AGE cannot be negative")
	case s.AdvertiseURL != "" && !isBaseURL(s.AdvertiseURL):
		return errors.New("SB_ADVERTISE_URL is no plain http or https URL; give this replica's own, such as http://10.0.0.5:8080")
	case s.SurfaceSize > maxSurfaceSize:
		return fmt.Errorf("SB_SURFACE_SIZE is over %s; give less", humanize.IBytes(maxSurfaceSize))
	case s.MemoryLimit != 0 && s.MemoryLimit < minMemoryLimit:
		return fmt.Errorf("SB_MEMORY_LIMIT is %s; give %s or more, with a unit", humanize.IBytes(s.MemoryLimit), humanize.IBytes(minMemoryLimit))
	}
	return nil
}

func isBaseURL(address string) bool {
	parsed, err := page.ParseURL(address)
	return err == nil && parsed.User == nil && !strings.ContainsAny(address, "?#")
}

func defaultDataDir() string {
	base := os.Getenv("XDG_DATA_HOME")
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		base, _ = os.UserConfigDir()
	} else if home, err := os.UserHomeDir(); base == "" && err == nil {
		base = filepath.Join(home, ".local", "share")
	}
	// With no home folder, that leaves one in the working directory.
	return filepath.Join(base, "semantic-browser")
}

// list is a flag of values parted by commas.
type list struct{ values *[]string }

func (l list) Type() string   { return "list" }
func (l list) String() string { return strings.Join(*l.values, ",") }
func (l list) Set(text string) error {
	for value := range strings.SplitSeq(text, ",") {
		if value = strings.TrimSpace(value); value != "" {
			*l.values = append(*l.values, value)
		}
	}
	return nil
}

// age is a flag of a duration, which may be in days.
type age struct{ value *time.Duration }

func (a age) Type() string   { return "age" }
func (a age) String() string { return "" }
func (a age) Set(text string) (err error) {
	if days, inDays := strings.CutSuffix(strings.ToLower(text), "d"); inDays {
		count, err := strconv.ParseUint(days, 10, 16)
		*a.value = time.Duration(count) * 24 * time.Hour
		return err
	}
	*a.value, err = time.ParseDuration(strings.ToLower(text))
	return err
}

// size is a flag of a number of bytes, with a unit.
type size struct{ value *uint64 }

func (s size) Type() string   { return "size" }
func (s size) String() string { return "" }
func (s size) Set(text string) (err error) {
	*s.value, err = humanize.ParseBytes(text)
	return err
}

package firecrawl

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"semantic-browser/internal/page"
)

// codeConflict is for a job that has already started, or ended.
const codeConflict page.Code = "conflict"

// failures holds the codes that Firecrawl has a name for. A status of zero is our own API's.
var failures = map[page.Code]struct {
	name   string
	status int
}{
	page.CodeInvalidRequest:     {name: "BAD_REQUEST"},
	page.CodeUnsupportedContent: {name: "SCRAPE_UNSUPPORTED_FILE_ERROR"},
	page.CodeActionFailed:       {name: "SCRAPE_ACTION_ERROR"},
	page.CodeInternal:           {name: "UNKNOWN_ERROR"},
	codeConflict:                {status: http.StatusConflict},
	page.CodeTimeout:            {"SCRAPE_TIMEOUT", http.StatusRequestTimeout},
	// The SDKs would send the request twice more after a 502.
	page.CodeTargetUnreachable: {"SCRAPE_SITE_ERROR", http.StatusInternalServerError},
}

func nameOf(code page.Code) string { return cmp.Or(failures[code].name, strings.ToUpper(string(code))) }

// inTheirWords gives the options that our messages name the names that this API has for them.
var inTheirWords = strings.NewReplacer(
	"the visit's wait.maxWaitMs", "timeout", "wait.maxWaitMs", "timeout",
	"include[", "includeTags[", "exclude[", "excludeTags[",
	"maxPages", "limit", "maxDepth", "maxDiscoveryDepth", "timeoutMs", "timeout",
	"locale is", "location.languages[0] is", "render: never", "fastMode", "render to never", "fastMode",
	"; give the ref of a candidate, or a selector", "; give a selector that fits one", "; see the candidates", "",
)

type errorReply struct {
	Success bool   `json:"success"`
	Error   string `json:"error"`
	Code    string `json:"code"`
	Details any    `json:"details,omitzero"`
}

type violation struct {
	Path    []any  `json:"path"`
	Message string `json:"message"`
}

// WriteError writes an error in Firecrawl's shape, given the status that our own API has for it.
func WriteError(w http.ResponseWriter, status int, err error) {
	failure := page.Public(err)
	reply := errorReply{Error: inTheirWords.Replace(failure.Message), Code: nameOf(failure.Code)}
	if field, isNamed := failure.Details["field"].(string); isNamed {
		reply.Error, reply.Details = failure.Message, []violation{{Path: pathOf(field), Message: failure.Message}}
	} else if failure.Details != nil {
		reply.Details = failure.Details
	}
	write(w, cmp.Or(failures[failure.Code].status, status), reply)
}

func pathOf(field string) (path []any) {
	for part := range strings.SplitSeq(field, ".") {
		if index, err := strconv.Atoi(part); err == nil {
			path = append(path, index)
		} else {
			path = append(path, part)
		}
	}
	return path
}

package httpapi

import "strings"

// plainTime respells the RFC 3339 times that Go refuses: those in lower case, and leap seconds.
func plainTime(text string) string {
	return strings.Replace(strings.ToUpper(text), ":59:60", ":59:59", 1)
}

// plainTimes respells the times in a decoded body. None stands in a list.
func plainTimes(body any) {
	fields, _ := body.(map[string]any)
	for name, value := range fields {
		if text, isText := value.(string); isText && name == "fetchedAt" {
			fields[name] = plainTime(text)
		} else if name != "meta" && name != "headers" { // their names are the page's or the caller's
			plainTimes(value)
		}
	}
}

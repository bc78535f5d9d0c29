package main

import (
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
)

// reachFlags say which pages of a site to find and how to load them, for a crawl or a map.
type reachFlags struct {
	flags            *pflag.FlagSet
	maxDepth         int
	delay            time.Duration
	headers, cookies []string
}

func (f *reachFlags) bind(flags *pflag.FlagSet, request *crawl.Request) {
	f.flags = flags
	flags.IntVar(&f.maxDepth, "max-depth", 0, "follow at most so many `links` from the start (default no limit)")
	flags.StringArrayVar(&request.Include, "include", nil, "visit only URLs that match a `pattern`, such as '/docs/*'; may be repeated")
	flags.StringArrayVar(&request.Exclude, "exclude", nil, "leave out URLs that match a `pattern`; may be repeated")
	flags.StringVar((*string)(&request.Sitemap), "sitemap", string(crawl.SitemapInclude), "find pages by sitemaps: include, skip or only")
	flags.BoolVar(&request.Subdomains, "subdomains", false, "also visit the hosts below the start's")
	flags.BoolVar(&request.EntireSite, "entire-site", false, "also visit pages outside the start's folder")
	flags.BoolVar(&request.IgnoreQuery, "ignore-query", false, "drop the query of each link")
	flags.StringArrayVar(&f.headers, "header", nil, "send a `header` to the site, as 'Name: value', or those in @FILE; may be repeated")
	flags.StringArrayVar(&f.cookies, "cookie", nil, "send `cookies` to the site, as 'a=1; b=2', or those in @FILE; may be repeated")
	flags.StringVar((*string)(&request.Render), "render", string(page.RenderAuto), "use the browser: auto, always or never")
	flags.DurationVar(&f.delay, "delay", 0, "least time between requests to a host (default 100ms; none for a private address)")
}

// apply sets the fields that no flag sets by itself. No error quotes a value, which may be a secret.
func (f *reachFlags) apply(request *crawl.Request) error {
	if f.flags.Changed("max-depth") {
		request.MaxDepth = &f.maxDepth
	}
	if f.flags.Changed("delay") {
		request.DelayMs = new(int(f.delay.Milliseconds()))
	}
	headers, err := valuesOf("--header", f.headers...)
	if err != nil {
		return err
	}
	request.Headers = map[string]string{}
	for _, header := range headers {
		name, value, ok := strings.Cut(header, ":")
		if !ok {
			return page.Errorf(page.CodeInvalidRequest, "--header takes 'Name: value', and one has no colon")
		}
		request.Headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	cookies, err := valuesOf("--cookie", f.cookies...)
	for pair := range strings.SplitSeq(strings.Join(cookies, ";"), ";") {
		if pair = strings.TrimSpace(pair); pair == "" {
			continue
		}
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return page.Errorf(page.CodeInvalidRequest, "--cookie takes 'name=value', and one has no equals sign")
		}
		request.Cookies = append(request.Cookies, page.Cookie{Name: name, Value: value})
	}
	return err
}

// valuesOf returns a flag's values, with the lines of FILE in place of @FILE. That keeps a secret out of the list of processes.
func valuesOf(flag string, given ...string) (values []string, _ error) {
	for _, value := range given {
		name, isFile := strings.CutPrefix(value, "@")
		if !isFile {
			values = append(values, value)
			continue
		}
		lines, err := readLines(flag, name)
		if err != nil {
			return nil, err
		}
		values = append(values, lines...)
	}
	return values, nil
}

// readLines leaves out blank lines and comments.
func readLines(flag, name string) (lines []string, _ error) {
	text, err := readText(name)
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err // The name may be a secret that starts with @.
	}
	if err != nil {
		return nil, page.Errorf(page.CodeInvalidRequest, "%s names a file that cannot be read: %s", flag, err)
	}
	for _, line := range strings.FieldsFunc(text, func(char rune) bool { return char == '\n' || char == '\r' }) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil, page.Errorf(page.CodeInvalidRequest, "%s names a file that is empty", flag)
	}
	return lines, nil
}

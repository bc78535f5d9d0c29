// Package wall tells when a site served a bot challenge or a sign-in form in
// place of the page that was asked for.
package wall

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// maxWallText is the most characters that a wall shows. A page with more has
// content of its own, whatever else it carries.
const maxWallText = 1500

const statusUnauthorized = 401

// refusals are the statuses that challenges come with.
var refusals = []int{403, 429, 503}

var (
	challengeTitle = regexp.MustCompile(`(?i)^(just a moment|attention required|one more step|security check|human verification|` +
		`bot (check|verification)|robot check|are you (a )?(robot|human)|pardon our interruption|ddos-guard)`)
	challengeText = regexp.MustCompile(`(?i)(verify|verifying|confirm|prove|make sure|making sure)( that)? you('re|’re| are) (not )?(a )?(human|robot|bot)|` +
		`checking (if the site connection is secure|your browser)|enable javascript and cookies to continue|unusual traffic from your|` +
		`press (&|and) hold to confirm|(complete|solve) the (security check|captcha)`)
	challengeWidget = regexp.MustCompile(`(?i)captcha|turnstile|cf-chl|challenge-(form|platform|running|stage)|_incapsula_`)
	signInDemand    = regexp.MustCompile(`(?i)(sign|log) ?in (is required|to (continue|view|read|see|access))|(must|need to) (be )?(sign|log)(ged|ed)? ?in`)
	signInAddress   = regexp.MustCompile(`(?i)[/.](log|sign)[-_]?(in|on)\b|/(sso|oauth2?|authorize|session/new)\b`)
	signInHeading   = regexp.MustCompile(`(?i)\b(log|sign)[- ]?(in|on)\b`)
)

// Detect returns a bot_challenge or login_wall diagnostic if a snapshot shows
// one. It reads the snapshot's Page and Rendered.HTML.
func Detect(snapshot *page.Snapshot) page.Diagnostics {
	var found page.Diagnostics
	seen, short := look(snapshot.Rendered.HTML)
	switch status := snapshot.Page.Status; {
	case short && seen.isChallenge(status):
		found.Add(page.DiagnosticBotChallenge, "the site asks for proof of a human in place of the page; pass the cookies of a browser that gave it")
	case status == statusUnauthorized, short && seen.isSignIn(snapshot):
		found.Add(page.DiagnosticLoginWall, "the site asks the visitor to sign in; pass a session in cookies or headers")
	}
	return found
}

// sight is what a page shows.
type sight struct {
	title, text                   string
	widget, password, otherFields bool
}

func (s sight) isChallenge(status int) bool {
	refused := slices.Contains(refusals, status)
	titled := challengeTitle.MatchString(s.title)
	bare := len(s.text) < maxWallText/5 && !s.password && !s.otherFields
	return challengeText.MatchString(s.text) && (refused || titled || s.widget || bare) ||
		titled && (refused || bare) || s.widget && (refused || bare)
}

func (s sight) isSignIn(snapshot *page.Snapshot) bool {
	sentToSignIn := len(snapshot.Page.Redirects) > 0 && signInAddress.MatchString(snapshot.URL())
	if s.password {
		return sentToSignIn || len(s.text) < maxWallText/3 || signInHeading.MatchString(s.title) || signInDemand.MatchString(s.text)
	}
	return sentToSignIn && signInHeading.MatchString(s.title+" "+s.text) || len(s.text) < maxWallText/3 && signInDemand.MatchString(s.text)
}

// look reads a page until it has shown too much text to be a wall.
func look(markup string) (seen sight, short bool) {
	tokens := html.NewTokenizer(strings.NewReader(markup))
	var text strings.Builder
	for length := 0; length <= maxWallText; {
		switch tokens.Next() {
		case html.ErrorToken:
			seen.text = strings.TrimSpace(text.String())
			return seen, true
		case html.TextToken:
			for word := range strings.FieldsSeq(string(tokens.Text())) {
				text.WriteString(word + " ")
				length += utf8.RuneCountInString(word) + 1
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			seen.enter(tokens.Token(), tokens)
		}
	}
	return seen, false
}

func (s *sight) enter(tag html.Token, tokens *html.Tokenizer) {
	unseen := slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool {
		return a.Key == page.AttrHidden || a.Key == page.AttrCollapsed || a.Key == "hidden"
	})
	switch {
	case tag.DataAtom == atom.Title:
		if tokens.Next() == html.TextToken && s.title == "" {
			s.title = strings.TrimSpace(string(tokens.Text()))
		}
	case tag.DataAtom == atom.Input:
		kind := strings.ToLower(attribute(tag, "type"))
		s.password = s.password || !unseen && kind == "password"
		s.otherFields = s.otherFields || !unseen && kind == "email"
	case tag.DataAtom == atom.Textarea && !unseen:
		s.otherFields = true
	case tag.DataAtom == atom.Script, tag.DataAtom == atom.Style, tag.DataAtom == atom.Template, unseen:
		skip(tag, tokens)
	default:
		s.widget = s.widget || challengeWidget.MatchString(
			attribute(tag, "id")+" "+attribute(tag, "class")+" "+attribute(tag, "src")+" "+attribute(tag, page.AttrFrame))
	}
}

var voids = []atom.Atom{atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Link, atom.Meta, atom.Source, atom.Track, atom.Wbr}

// skip reads past the end of an element.
func skip(tag html.Token, tokens *html.Tokenizer) {
	if slices.Contains(voids, tag.DataAtom) {
		return
	}
	for open := 1; open > 0; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return
		}
		if name, _ := tokens.TagName(); string(name) != tag.Data {
			continue
		}
		switch kind {
		case html.StartTagToken:
			open++
		case html.EndTagToken:
			open--
		}
	}
}

func attribute(tag html.Token, name string) string {
	if i := slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return tag.Attr[i].Val
	}
	return ""
}

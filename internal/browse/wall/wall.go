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

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// maxWallText is the most characters that a wall shows. A page with more has
// content of its own, whatever else it carries.
const maxWallText = 1500

const (
	// maxBareText is, in bytes, a notice and nothing else; maxFormText a form with its small print.
	maxBareText = 300
	maxFormText = 500
	// minOwnText is, in bytes, a sentence: more than a sign-in page's slogan.
	minOwnText = 40
)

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
	aboutAccounts   = regexp.MustCompile(`(?i)\b(log|sign)(ged|ed|ing)?[- ]?(in|on|up)\b|account|password|credentials|user ?name|` +
		`welcome back|terms|privacy|cookie|©|authori[sz]ed|anmeld|melden sie|passwort|connexion|connectez|mot de passe|` +
		`sesión|contraseña|senha|парол|войд|войти|登录|密码|ログイン|パスワード`)
)

// Detect returns a bot_challenge or login_wall diagnostic if a snapshot shows
// one. It reads the snapshot's Page and Rendered.HTML.
func Detect(snapshot *page.Snapshot) page.Diagnostics {
	var found page.Diagnostics
	seen, short := read(snapshot.Rendered.HTML)
	switch status := snapshot.Page.Status; {
	case short && seen.isChallenge(status):
		found.Add(page.DiagnosticBotChallenge, "the site asks for proof of a human in place of the page; pass the cookies of a browser that gave it")
	case status == statusUnauthorized, short && seen.isSignIn(snapshot):
		found.Add(page.DiagnosticLoginWall, "the site asks the visitor to sign in; pass a session in cookies or headers")
	}
	return found
}

// content is what a page shows.
type content struct {
	title, heading, text string
	// own is the text outside the page's landmarks and controls that is not about signing in.
	own int
	// demandsSignIn is set by a demand that stands outside any form.
	demandsSignIn                 bool
	widget, password, otherFields bool
}

func (c *content) isChallenge(status int) bool {
	isBare := len(c.text) < maxBareText && !c.password && !c.otherFields
	isEmptyHanded := isBare || slices.Contains(refusals, status)
	looksLikeOne := c.widget || challengeTitle.MatchString(c.title)
	if challengeText.MatchString(c.text) {
		return isEmptyHanded || looksLikeOne
	}
	return isEmptyHanded && looksLikeOne
}

func (c *content) isSignIn(snapshot *page.Snapshot) bool {
	wasSent := len(snapshot.Page.Redirects) > 0 && signInAddress.MatchString(snapshot.URL())
	isShort := len(c.text) < maxFormText
	switch {
	case !c.password && wasSent && signInHeading.MatchString(c.title+" "+c.text):
		return true
	case !c.password:
		return isShort && signInDemand.MatchString(c.text)
	case wasSent || c.demandsSignIn || signInHeading.MatchString(c.title+" "+c.heading):
		return true
	}
	// A public page may have a box for its members.
	isAllForm := isShort || signInDemand.MatchString(c.text)
	return isAllForm && c.own < minOwnText
}

// reader takes in a page's tokens.
type reader struct {
	content
	tokens *html.Tokenizer
	// open counts the elements of each tag that the reader is in.
	open map[atom.Atom]int
	// lines and names are weighed only in a page that proves short, since matching them costs more than reading it.
	lines []line
	names []string
}

// line is a text outside the page's landmarks.
type line struct {
	text              string
	inForm, inControl bool
}

var (
	landmarks = []atom.Atom{atom.Header, atom.Nav, atom.Aside, atom.Footer, atom.Dialog}
	controls  = []atom.Atom{atom.A, atom.Button, atom.Label, atom.Legend, atom.Select, atom.H1, atom.H2, atom.H3}
)

func (r *reader) isIn(tags ...atom.Atom) bool {
	return slices.ContainsFunc(tags, func(tag atom.Atom) bool { return r.open[tag] > 0 })
}

// read reads a page until it has shown too much text to be a wall.
func read(markup string) (shown *content, isShort bool) {
	r := reader{tokens: html.NewTokenizer(strings.NewReader(markup)), open: map[atom.Atom]int{}}
	var texts []string
	for length := 0; length <= maxWallText; {
		switch r.tokens.Next() {
		case html.ErrorToken:
			r.text = strings.Join(texts, " ")
			r.weigh()
			return &r.content, true
		case html.TextToken:
			if text := strings.Join(strings.Fields(string(r.tokens.Text())), " "); text != "" {
				if length += utf8.RuneCountInString(text) + 1; length <= maxWallText {
					texts = append(texts, text)
					r.note(text)
				}
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			r.enter(r.tokens.Token())
		case html.EndTagToken:
			tag := r.tokens.Token().DataAtom
			r.open[tag] = max(r.open[tag]-1, 0)
		}
	}
	return &r.content, false
}

func (r *reader) note(text string) {
	if r.isIn(landmarks...) {
		return
	}
	if r.isIn(atom.H1) && r.heading == "" {
		r.heading = text
	}
	r.lines = append(r.lines, line{text, r.isIn(atom.Form), r.isIn(controls...)})
}

func (r *reader) weigh() {
	r.widget = slices.ContainsFunc(r.names, challengeWidget.MatchString)
	for _, line := range r.lines {
		if !line.inForm && signInDemand.MatchString(line.text) {
			r.demandsSignIn = true
		}
		if !line.inControl && !aboutAccounts.MatchString(line.text) {
			r.own += len(line.text)
		}
	}
}

func (r *reader) enter(tag html.Token) {
	attribute := func(name string) string { return segment.Attr(&html.Node{Attr: tag.Attr}, name) }
	unseen := slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool {
		return a.Key == page.AttrHidden || a.Key == page.AttrCollapsed || a.Key == "hidden"
	})
	switch {
	case tag.DataAtom == atom.Title:
		if r.tokens.Next() == html.TextToken && r.title == "" {
			r.title = strings.TrimSpace(string(r.tokens.Text()))
		}
	case tag.DataAtom == atom.Script, tag.DataAtom == atom.Style, tag.DataAtom == atom.Template, unseen:
		skip(tag, r.tokens)
	case tag.DataAtom == atom.Input:
		kind := strings.ToLower(attribute("type"))
		r.password, r.otherFields = r.password || kind == "password", r.otherFields || kind == "email"
	case tag.DataAtom == atom.Textarea:
		r.otherFields = true
	default:
		r.open[tag.DataAtom]++
		if len(tag.Attr) > 0 {
			r.names = append(r.names, attribute("id")+" "+attribute("class")+" "+attribute("src")+" "+attribute(page.AttrFrame))
		}
	}
}

var voids = []atom.Atom{atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta, atom.Source, atom.Track, atom.Wbr}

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

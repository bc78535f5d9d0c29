package feature

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// Cue is a set of things that markup says an element is.
type Cue uint32

// The cues.
const (
	CueNavigation Cue = 1 << iota
	CueHeader
	CueFooter
	CueAside
	CueRelated
	CueShare
	CueAdvert
	CueConsent
	CueOverlay
	CueSignup
	CueComment
	CueByline
	CueCaption
	CueContents
	CueFilter
	CueContent
	CuePost
	CueProduct
	CueDescription
	CueCard
	CueReview
	CueQuestions
	CueHero
	CueCarousel
	cueCount = iota
)

// learnedCues are those that the trees read.
const learnedCues = 1<<cueCount - 1

// The cues of facts. Only rules read them, since the labelled pages often leave facts out.
const (
	CueAuthor Cue = 1 << (cueCount + iota)
	CueMember
	CueAvatar
	CueDate
	CuePrice
	CueStock
	CueIngredient
	CueMethod
)

// cueWords are the words of class names, ids and roles that give each cue.
// One of five letters or more also counts at either end of a longer word.
var cueWords = map[Cue]string{
	CueNavigation:  "nav navbar navigation menu breadcrumb pagination pager skip prev previous next toolbar topbar subnav topnav",
	CueHeader:      "header masthead banner",
	CueFooter:      "footer contentinfo copyright colophon legal disclaimer",
	CueAside:       "sidebar aside complementary widget rail",
	CueRelated:     "related recommend popular trending similar upsell recent latest teaser recirc",
	CueShare:       "share sharing social follow",
	CueAdvert:      "ad ads advert sponsor promo",
	CueConsent:     "cookie consent gdpr cmp",
	CueOverlay:     "modal popup dialog overlay drawer tooltip dropdown offcanvas",
	CueSignup:      "newsletter subscri signup login signin register cta paywall",
	CueComment:     "comment respond reply replies kommentar",
	CueByline:      "author byline meta date time tags category categories bio signature",
	CueCaption:     "caption credit figure gallery",
	CueContents:    "toc",
	CueFilter:      "filter facet sort search cart",
	CueContent:     "article entry story prose markdown richtext rte wysiwyg",
	CuePost:        "post message thread topic forum answer",
	CueProduct:     "product price",
	CueDescription: "description summary excerpt intro lead abstract specs details",
	CueCard:        "card tile listing results collection",
	CueReview:      "review rating testimonial",
	CueQuestions:   "faq faqs accordion",
	CueHero:        "hero",
	CueCarousel:    "carousel slide swiper slick",

	CueAuthor:     "author autor auteur username nickname poster creator",
	CueMember:     "user member profile byline",
	CueAvatar:     "avatar",
	CueDate:       "date time timestamp postdate",
	CuePrice:      "price pricing preis prix precio prezzo prijs preco cena",
	CueStock:      "stock availability inventory",
	CueIngredient: "ingredient zutaten skladniki",
	CueMethod:     "instruction direction method preparation zubereitung step steps yield serving portion nutrition",
}

const minAffix = 5

type cueWord struct {
	text string
	cue  Cue
}

// cueIndex finds cue words by their first, and by their last, two letters.
type cueIndex struct{ byStart, byEnd [1 << 10][]cueWord }

var cues = indexCues()

func indexCues() *cueIndex {
	index := &cueIndex{}
	for cue, words := range cueWords {
		for word := range strings.FieldsSeq(words) {
			start, end := letterPair(word[0], word[1]), letterPair(word[len(word)-2], word[len(word)-1])
			index.byStart[start] = append(index.byStart[start], cueWord{word, cue})
			if len(word) >= minAffix {
				index.byEnd[end] = append(index.byEnd[end], cueWord{word, cue})
			}
		}
	}
	return index
}

func letterPair(a, b byte) int { return int(a&31)<<5 | int(b&31) }

// of returns the cues of a word of two or more ASCII letters.
func (x *cueIndex) of(word string) Cue {
	var found Cue
	for _, c := range x.byStart[letterPair(word[0], word[1])] {
		if n := len(c.text); (n == len(word) || n >= minAffix && n < len(word)) && strings.EqualFold(word[:n], c.text) {
			found |= c.cue
		}
	}
	for _, c := range x.byEnd[letterPair(word[len(word)-2], word[len(word)-1])] {
		// A preview is no review.
		if rest := len(word) - len(c.text); rest > 1 && strings.EqualFold(word[rest:], c.text) {
			found |= c.cue
		}
	}
	return found
}

// Landmark is a set of tags, or of the ARIA roles that stand for them.
type Landmark uint16

// The landmarks.
const (
	InMain Landmark = 1 << iota
	InArticle
	InNav
	InHeader
	InFooter
	InAside
	InForm
	InControl
	InLink
	InList
	InTable
	InFigure
	InDialog
	InAriaHidden
	landmarkCount = iota
)

func landmarkOfTag(tag atom.Atom) Landmark {
	switch tag {
	case atom.Main:
		return InMain
	case atom.Article:
		return InArticle
	case atom.Nav:
		return InNav
	case atom.Header:
		return InHeader
	case atom.Footer:
		return InFooter
	case atom.Aside:
		return InAside
	case atom.Form:
		return InForm
	case atom.Button, atom.Label:
		return InControl
	case atom.A:
		return InLink
	case atom.Li:
		return InList
	case atom.Td:
		return InTable
	case atom.Figure:
		return InFigure
	case atom.Dialog:
		return InDialog
	}
	return 0
}

var landmarkOfRole = map[string]Landmark{
	"main": InMain, "article": InArticle, "navigation": InNav, "menu": InNav, "menubar": InNav, "banner": InHeader,
	"contentinfo": InFooter, "complementary": InAside, "search": InForm, "button": InControl, "tab": InControl,
	"dialog": InDialog, "alertdialog": InDialog,
}

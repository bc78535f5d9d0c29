package items

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

// maxAnswerBlocks is more than an answer in a FAQ has.
const maxAnswerBlocks = 40

var faqTitle = regexp.MustCompile(`(?i)\bfaqs?\b|\bq ?& ?a\b|questions|fragen|preguntas|domande|vragen|pytania|вопросы|よくある質問|常见问题`)

// findFAQ gives the questions that a page answers itself.
func (f *finder) findFAQ() {
	if f.askedQuestion() != nil {
		return
	}
	declared := f.Markup.Of(question)
	for _, faq := range f.Markup.Of("FAQPage") {
		declared = append(declared, faq.Nodes("mainEntity")...)
	}
	taken := map[int]bool{}
	for _, node := range distinct(declared, "name") {
		if f.isDone() {
			return
		}
		name, reply := f.questionNamed(node.Value("name", "text").Text), page.Value{}
		below := page.Span{name.Span.End(), f.Whole().End()}
		if name.Span.Len() > 0 {
			block := f.BlockAt(name.Span.Start())
			taken[block], reply = true, f.answerUnder(block)
		}
		given := node.Value("acceptedAnswer", "suggestedAnswer")
		if given.Node != nil {
			given = given.Node.Value("text")
		}
		item := fields{}
		item.set("name", name)
		item.set("acceptedAnswer", f.overruleAnswer(f.passage(given, below), reply))
		f.add(question, item)
	}
	f.findShownQuestions(taken)
}

// overruleAnswer says so where the shown answer has other figures or other words than the declared one.
func (f *finder) overruleAnswer(declared, shown page.Value) page.Value {
	if shown.Value != "" && digits(declared.Value) != digits(shown.Value) {
		return f.overrule("acceptedAnswer", declared, shown)
	}
	return f.prefer("acceptedAnswer", declared, shown)
}

// questionNamed passes over a question's entry in a table of contents.
func (f *finder) questionNamed(name string) page.Value {
	const maxEntries = 3
	name, rest := plain(name), f.Whole()
	for range maxEntries {
		span, isShown := f.Locate(name, rest)
		if !isShown {
			break
		}
		if block := f.BlockAt(span.Start()); len(f.Blocks[block].Links) == 0 || f.isQuestion(block) {
			return f.Line(span)
		}
		rest[0] = span.End()
	}
	return page.Value{Value: name}
}

func (f *finder) findShownQuestions(taken map[int]bool) {
	var found []page.Item
	isFAQ := faqTitle.MatchString(f.about.Title)
	for i, block := range f.BlocksIn(f.own) {
		if len(found) > maxItems || f.ctx.Err() != nil {
			break
		}
		if taken[i] || i == f.Heading || f.IsThread || !f.isQuestion(i) {
			continue
		}
		// An article may head its sections with questions, and is no FAQ for that.
		element := f.ElementAt(block.Span)
		isListed := isFAQ || block.Role == page.RoleTerm || f.isToggle(element) || f.IsIn(element, view.FAQ)
		if !isListed && !slices.ContainsFunc(block.Path, faqTitle.MatchString) {
			continue
		}
		if reply := f.answerUnder(i); f.IsMain(reply.Span) {
			found = append(found, page.Item{Type: question, Fields: fields{
				"name": {Value: f.Line(block.Span)}, "acceptedAnswer": {Value: reply},
			}})
		}
	}
	if len(found)+len(taken) > 1 {
		f.items = append(f.items, found...)
	}
}

// isQuestion reports whether a block asks something, and is set off from the text.
func (f *finder) isQuestion(index int) bool {
	block := &f.Blocks[index]
	if block.Span.Len() > view.MaxLine || !strings.ContainsAny(block.Text[max(0, len(block.Text)-len("？ +")):], "?？؟") {
		return false
	}
	if block.Kind == page.KindHeading || block.Role == page.RoleTerm {
		return true
	}
	element := f.ElementAt(block.Span)
	isBold := slices.Contains(block.Marks, page.Mark{Kind: page.MarkStrong, Span: block.Span})
	return isBold || f.isToggle(element) || f.IsNear(element, view.Question, block.Span.Len())
}

func (f *finder) isToggle(element int) bool {
	for outer := range f.Ancestors(element) {
		if f.Elements[outer].Span.Len() > view.MaxLine {
			break
		}
		if tag := f.Elements[outer].Node.DataAtom; tag == atom.Summary || tag == atom.Button {
			return true
		}
	}
	return false
}

// answerUnder returns what follows a question, up to the next one or the end of the element that holds both.
func (f *finder) answerUnder(index int) page.Value {
	asked, both := &f.Blocks[index], f.ElementAt(f.Around(index, index+1))
	if both == view.None {
		return page.Value{}
	}
	var span page.Span
	for i, block := range f.BlocksIn(f.Around(index+1, index+maxAnswerBlocks)) {
		isNext := block.Kind == page.KindHeading && (asked.Level == 0 || block.Level <= asked.Level)
		isBeside := asked.IsMain() && !block.IsMain() && span.Len() > 0
		if isNext || isBeside || block.Role == page.RoleTerm || f.isQuestion(i) || !f.Elements[both].Span.Contains(block.Span) {
			break
		}
		span = page.Span{f.Blocks[index+1].Span.Start(), block.Span.End()}
	}
	return f.Passage(span)
}

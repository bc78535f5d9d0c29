package items

import (
	"cmp"
	"slices"

	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

const (
	opening  = "DiscussionForumPosting"
	comment  = "Comment"
	question = "Question"
	answer   = "Answer"
)

// postMargin, in code points, reaches from a post's text over its author's profile.
const postMargin = 400

// findPosts joins the posts that are declared with those that are shown. Forums often declare
// only the first, or the start of each text, and lay the first out unlike the rest.
func (f *finder) findPosts() {
	posts := f.shownPosts()
	shown := len(posts)
	for _, declared := range f.declaredPosts() {
		text, author := declared.Fields["text"].Span, view.Fold(declared.Fields["author"].Value.Value)
		same := slices.IndexFunc(posts[:shown], func(post page.Item) bool {
			if text.Len() == 0 {
				return view.Fold(post.Fields["author"].Value.Value) == author
			}
			return post.Fields["text"].Span.Overlaps(text)
		})
		switch {
		case same < 0:
			posts = append(posts, declared)
		case text.Len() > 0:
			posts[same] = joinPosts(declared, posts[same])
		}
	}
	slices.SortStableFunc(posts, func(a, b page.Item) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	f.items = append(f.items, posts...)
}

// rankOf orders posts as the page does, with the opening one first and those that are not shown last.
func rankOf(post page.Item) int {
	switch span := post.Fields["text"].Span; {
	case post.Type == opening || post.Type == question:
		return 0
	case span.Len() == 0:
		return page.MaxBytes
	default:
		return span.End()
	}
}

// joinPosts takes what is shown, and from the markup what only that knows: the type, the votes, the time.
func joinPosts(declared, shown page.Item) page.Item {
	for name, field := range shown.Fields {
		known := declared.Fields[name]
		isCut := name == "text" && field.Span.End() > known.Span.End() && declared.Type != question && declared.Type != answer
		if known.Span.Len() == 0 || isCut {
			declared.Fields[name] = field
		}
	}
	return declared
}

// shownPosts leaves out comments that are not the page's own content.
func (f *finder) shownPosts() (posts []page.Item) {
	for i, post := range f.Posts[:min(len(f.Posts), maxItems+1)] {
		if !f.IsThread && !f.IsMain(post.Text.Span) {
			continue
		}
		kind, item := comment, fields{}
		isAsked := f.IsIn(post.Element, view.Question) || f.Is(f.ElementAt(post.Text.Span), view.Question)
		switch {
		case f.IsIn(post.Element, view.Answer) && !f.IsIn(post.Element, view.Comment):
			if kind = answer; len(posts) > 0 && posts[0].Type == question && f.IsIn(post.Element, view.Accepted) {
				fields(posts[0].Fields).set("acceptedAnswer", post.Text)
			}
		case i == 0 && f.IsThread && isAsked:
			kind = question
			item.set("name", f.heading())
		case i == 0 && f.IsThread:
			kind = opening
			item.set("headline", f.heading())
		}
		item.set("author", post.Author)
		item.set("datePublished", post.Date)
		item.set("text", post.Text)
		posts = append(posts, page.Item{Type: kind, Fields: item})
	}
	return posts
}

func (f *finder) declaredPosts() (posts []page.Item) {
	rest := f.own
	seen := map[*schema.Node]bool{}
	var read func(node *schema.Node, kind string)
	read = func(node *schema.Node, kind string) {
		if seen[node] || len(posts) > maxItems || f.ctx.Err() != nil {
			return
		}
		seen[node] = true
		item := f.post(node, &rest)
		switch kind {
		case opening:
			if title := node.Value("headline", "name"); title.Text != "" && len(posts) == 0 {
				item.set("headline", f.subjectName("headline", title))
			} else if len(posts) > 0 {
				kind = comment
			}
		case question:
			item.set("name", f.subjectName("name", node.Value("name")))
			item.set("acceptedAnswer", f.passage(node.Value("acceptedAnswer").Node.Value("text"), f.own, f.Whole()))
		}
		if len(item) > 0 {
			posts = append(posts, page.Item{Type: kind, Fields: item})
		}
		for _, reply := range slices.Concat(node.Nodes("acceptedAnswer"), node.Nodes("suggestedAnswer")) {
			read(reply, answer)
		}
		for _, reply := range node.Nodes("comment") {
			read(reply, comment)
		}
	}
	if asked := f.askedQuestion(); asked != nil {
		read(asked, question)
		return posts
	}
	for _, node := range distinct(f.Markup.Of("ForumPosting", "MediaPosting"), "author", "datePublished") {
		read(node, opening)
	}
	return posts
}

// askedQuestion returns the question that the page is the answers to, or nil. Those of a FAQ are several.
func (f *finder) askedQuestion() *schema.Node {
	questions := distinct(f.Markup.Of(question), "name")
	if len(questions) != 1 || len(f.Markup.Of("FAQPage")) > 0 {
		return nil
	}
	return questions[0]
}

// post reads a declared post, which is looked for first in the rest of the page.
func (f *finder) post(node *schema.Node, rest *page.Span) fields {
	text := f.passage(node.Value("text", "articleBody", "commentText"), *rest, f.Whole())
	var before, after page.Span
	if span := text.Span; span.Len() > 0 {
		before, after = page.Span{max(span.Start()-postMargin, 0), span.Start()}, page.Span{span.End(), span.End() + postMargin}
		if rest.Start() <= span.Start() {
			before[0] = max(before.Start(), rest.Start())
		}
		rest[0] = span.End()
	}
	item := fields{}
	item.set("author", f.line(node.Value("author", "creator"), before, after))
	written := node.Text("datePublished", "dateCreated")
	if item.set("datePublished", f.date(written, before)); item["datePublished"].Span.Len() == 0 {
		item.set("datePublished", f.date(written, after))
	}
	item.set("text", text)
	if votes := node.Value("upvoteCount"); len(item) > 0 {
		item.set("upvoteCount", f.line(votes))
	}
	return item
}

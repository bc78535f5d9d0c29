package summary

import (
	"slices"

	"semantic-browser/internal/text/sentence"
)

// The lists refine the ranking in the languages that they cover. Others rank without them.
var (
	announcements = sentence.NewPhrases(`we propose, we present, we introduce, we develop, we describe, we study, we investigate,
		this paper, this work, this study, this article, this guide, this post, this tutorial, this chapter, this report,
		this module, this document, this page, this review, dieser artikel, diesem artikel, diesem beitrag,
		cet article, este artículo, questo articolo, este artigo, 本文, 本稿`)

	definitions = sentence.NewPhrases(`is a, is an, is the, was a, was an, was the, are a, refers to,
		ist ein, ist eine, war ein, war eine, est un, est une, es un, es una, è un, è una, é um, é uma, is een`)

	// backReferences open a sentence that leans on the one before.
	backReferences = sentence.NewPhrases(`he, she, it, they, his, her, its, their, this, that, these, those, such, both, it's, that's,
		he's, she's, they're, but, and, or, so, yet, however, also, then, thus, hence, therefore, instead, moreover, furthermore,
		additionally, besides, meanwhile, still, otherwise, finally, similarly, likewise, nevertheless, unfortunately, again, plus,
		another, other, here, here's, second, secondly, third, next, because, for example, for instance, in addition, in fact,
		in this case, in this type, in that, in these, with this, for this, yes, yeah, indeed, actually, either way,
		in contrast, as a result, on the other hand, the latter, the same, in other words, of course, after all, after that,
		er, sie, dies, diese, dieser, dieses, das ist, aber, doch, und, denn, auch, dabei, dazu, damit, daher, deshalb, außerdem, zudem, dann,
		elle, cela, mais, cependant, pero, además, sin embargo, он, она, но, однако, 但, 然而, 此外, しかし, また`)

	// furniture speaks of the site and not of its subject.
	furniture = sentence.NewPhrases(`all rights reserved, ©, copyright:, click here, sign up for, subscribe to our, our newsletter, follow us,
		we use cookies, uses cookies, enable javascript, your browser does not, affiliate link, affiliate links, earn a commission,
		privacy policy, getty images, photo by, photo:, image:, credit:, photograph:, foto:, read more, share this,
		originally published, originally appeared, last updated, last modified, posted by, posted in, posted on, filed under,
		log in to, sign in to, add to cart, changed in version, new in version, see also,
		leave a comment, in the comments, thanks for reading, thanks in advance, alle rechte vorbehalten, hier klicken`)

	// chat is how a writer talks to the reader, which rarely sums anything up.
	chat = sentence.NewPhrases(`i, i'm, i've, i'd, i'll, me, my, let's, please, thank, thanks, hello, hi, !, ich, mir, mich`)

	// pointers lead to something that the summary will not hold.
	pointers = sentence.NewPhrases(`below, above, the following, as follows, see, figure, fig, http, https`)
)

// definitionReach is how many tokens may name the subject of "… is a".
const definitionReach = 25

// cues are what a sentence's wording shows.
type cues struct {
	announces, defines, leansBack, furniture, chats, points, quotes, cutOff, counts bool
}

func cuesOf(tokens []sentence.Token) cues {
	if len(tokens) == 0 {
		return cues{}
	}
	found := cues{
		announces: announcements.In(tokens),
		furniture: furniture.In(tokens),
		chats:     chat.In(tokens),
		points:    pointers.In(tokens),
		quotes:    tokens[0].Lower == `"` || tokens[0].Lower == "(",
		cutOff:    isCutOff(tokens),
		counts:    slices.ContainsFunc(tokens[1:], sentence.Token.IsNumber),
	}
	found.leansBack = backReferences.Starts(tokens) && !found.announces
	found.defines = !found.leansBack && definitions.In(tokens[:min(len(tokens), definitionReach)])
	return found
}

// isCutOff reports whether a sentence is part of a quotation or an aside.
func isCutOff(tokens []sentence.Token) bool {
	marks := 0
	for i, token := range tokens {
		switch token.Lower {
		case `"`, "(", ")", "«", "»", "「", "」":
			if isInches := marks == 0 && i > 0 && tokens[i-1].IsNumber() && tokens[i-1].End == token.Start; !isInches {
				marks++
			}
		}
	}
	return marks%2 == 1
}

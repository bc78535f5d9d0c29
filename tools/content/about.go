package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/tools/corpus"
)

// tally counts what was given, what was wanted, and what was both.
type tally struct{ given, wanted, right float64 }

func (t *tally) add(isGiven, isWanted, isRight bool) {
	count := func(into *float64, is bool) {
		if is {
			*into++
		}
	}
	count(&t.given, isGiven)
	count(&t.wanted, isWanted)
	count(&t.right, isGiven && isRight)
}

func (t *tally) compare(given, wanted string) { t.add(given != "", wanted != "", given == wanted) }

func (t *tally) print(name string) {
	fmt.Printf("| %s | %.0f | %.0f | %.3f | %.3f | %.3f |\n", name, t.wanted, t.given,
		t.right/t.given, t.right/t.wanted, 2*t.right/(t.given+t.wanted))
}

// checkAbout scores titles, authors and dates by WCXB's labels, and the prices of items by the pages' own JSON-LD.
func checkAbout(dir string) error {
	type label struct{ ID, Title, Author, Published string }
	labels, err := corpus.Read[label](setPath(dir, "wcxb-metadata"))
	if err != nil {
		return err
	}
	var titles, authors, dates, prices, unmarkedPrices tally
	err = corpus.Each(setPath(dir, "wcxb"), func(r record) error {
		analysis := structureOf(r.URL, r.HTML)
		if at := slices.IndexFunc(labels, func(l label) bool { return l.ID == r.ID }); at >= 0 {
			titles.compare(lettersOf(analysis.Envelope.Title), lettersOf(labels[at].Title))
			authors.compare(lettersOf(analysis.Envelope.Author), lettersOf(labels[at].Author))
			dates.compare(dayOf(analysis.Envelope.Published), dayOf(labels[at].Published))
		}
		if declared := declaredPrices(r.HTML); r.Type == "product" && len(declared) > 0 {
			price, isGiven := priceOf(analysis)
			prices.add(isGiven, true, slices.Contains(declared, price))
			price, isGiven = priceOf(structureOf(r.URL, markedFacts.ReplaceAllString(r.HTML, "")))
			unmarkedPrices.add(isGiven, true, slices.Contains(declared, price))
		}
		return nil
	})
	fmt.Print("| Field | Labelled | Given | Precision | Recall | F1 |\n| --- | ---: | ---: | ---: | ---: | ---: |\n")
	titles.print("Title")
	authors.print("Author")
	dates.print("Date")
	prices.print("Price")
	unmarkedPrices.print("Price, with the JSON-LD taken out")
	return err
}

// structureOf returns an empty analysis for a page that is refused.
func structureOf(address, html string) *page.Analysis {
	snapshot := &page.Snapshot{}
	snapshot.Page.URI, snapshot.Rendered.HTML, snapshot.Rendered.TextVersion = address, html, page.TextLatest
	structure, err := analyze.New(limit.NewCPU(nil)).Structure(context.Background(), snapshot, nil)
	if err != nil {
		return &page.Analysis{}
	}
	return structure.Analysis
}

func lettersOf(text string) string {
	isOther := func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) }
	return strings.ToLower(strings.Join(strings.FieldsFunc(text, isOther), ""))
}

func dayOf(date string) string { return date[:min(len(date), len(time.DateOnly))] }

var declaredPrice = regexp.MustCompile(`"(?:price|lowPrice)"\s*:\s*"?([1-9][\d.]*)`)

func declaredPrices(html string) (prices []float64) {
	for _, match := range declaredPrice.FindAllStringSubmatch(strings.Join(markedFacts.FindAllString(html, -1), ""), -1) {
		if price, err := strconv.ParseFloat(match[1], 64); err == nil {
			prices = append(prices, price)
		}
	}
	return prices
}

// priceOf returns the price of a page's first product.
func priceOf(analysis *page.Analysis) (price float64, isGiven bool) {
	for _, item := range analysis.Semantics.Items {
		if item.Type == "Product" {
			price, err := strconv.ParseFloat(item.Fields["price"].Value.Value, 64)
			return price, err == nil
		}
	}
	return 0, false
}

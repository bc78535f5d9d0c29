package items

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

var (
	ingredientsLabel = regexp.MustCompile(`(?i)^\W*(?:(?:the|recipe|die|les) )?(?:ingr[eé]di[eë]n\pL*|zutaten|składniki|ингредиенты|材料|` +
		`malzemeler|what you(?:['’]ll)? need|you(?: will|['’]ll) need)(?:$|[ :(（])`)
	stepsLabel = regexp.MustCompile(`(?i)^\W*(?:(?:the|die) )?(?:instructions|directions|method|steps|pr[eé]para\pL+|how to make|zubereitung|` +
		`anleitung|so geht['’]?s|étapes|instrucciones|elaboración|procedimento|bereiding\pL*|przygotowanie|приготовление|作り方)(?:$|[ :(])`)
)

const (
	// maxSectionLabel, in code points, holds "Ingredients for a tin of 26 cm (12 pieces)".
	maxSectionLabel = 50
	// maxRows is more ingredients, or steps, than any recipe has.
	maxRows = 100
)

func (f *finder) findRecipes() {
	nodes := distinct(f.declared("Recipe"), "name")
	nodes = slices.DeleteFunc(nodes, func(node *schema.Node) bool { return node.Text("name") == "" && len(nodes) > 1 })
	if len(nodes) > 1 {
		for _, node := range nodes {
			if !f.isDone() {
				f.add("Recipe", f.recipe(node, f.line(node.Value("name"), f.own), nil, nil))
			}
		}
		return
	}
	ingredients, steps := f.shownRecipe()
	if node := cmp.Or(nodes...); node != nil || len(ingredients) > 0 && len(steps) > 0 {
		item := f.recipe(node, f.subjectName("name", node.Value("name")), ingredients, steps)
		f.setServingsAndTimes(item, node)
		f.add("Recipe", item)
	}
}

func (f *finder) recipe(node *schema.Node, name page.Value, ingredients, steps []page.Value) fields {
	item := fields{}
	item.set("name", name)
	item.setSome("author", f.lines(node.Values("author"), f.own))
	declared := node.Values("recipeIngredient")
	if declared == nil {
		declared = node.Values("ingredients")
	}
	item.setList("recipeIngredient", f.rows("recipeIngredient", declared, ingredients))
	item.setList("recipeInstructions", f.rows("recipeInstructions", stepsOf(node.Values("recipeInstructions"), 0), steps))
	item.set("recipeYield", page.Value{Value: node.Text("recipeYield")})
	return item
}

// stepsOf flattens steps that come in sections.
func stepsOf(values []schema.Value, depth int) (steps []schema.Value) {
	for _, value := range values[:min(len(values), maxRows)] {
		switch inner := value.Node.Values("itemListElement"); {
		case value.Node == nil:
			steps = append(steps, value)
		case inner != nil && depth < 2:
			steps = append(steps, stepsOf(inner, depth+1)...)
		default:
			steps = append(steps, value.Node.Value("text", "name", "description"))
		}
	}
	return steps[:min(len(steps), maxRows)]
}

// rows returns a declared list if the page shows just that, and else the list that it shows in its place.
func (f *finder) rows(field string, declared []schema.Value, shown []page.Value) []page.Value {
	list := f.own
	if len(shown) > 0 {
		list = page.Span{shown[0].Span.Start(), shown[len(shown)-1].Span.End()}
	}
	var values []page.Value
	missing, rest := "", list
	for _, row := range declared[:min(len(declared), maxRows)] {
		value := f.line(row, rest, list)
		// "2 cups flour" is found in "1 1/2 cups flour", and is not what that row says.
		at := slices.IndexFunc(shown, func(other page.Value) bool { return other.Span.Contains(value.Span) })
		isCut := at >= 0 && strings.ContainsFunc(f.Slice(page.Span{shown[at].Span.Start(), value.Span.Start()}), unicode.IsNumber)
		if value.Span.Len() == 0 || isCut && field == "recipeIngredient" {
			missing = cmp.Or(missing, value.Value)
		} else {
			rest[0] = value.Span.End()
		}
		values = append(values, value)
	}
	if len(shown) == 0 || missing == "" && len(values) >= len(shown) {
		return values
	}
	if missing != "" {
		nearest := slices.MaxFunc(shown, func(a, b page.Value) int {
			return cmp.Compare(view.Overlap(a.Value, missing), view.Overlap(b.Value, missing))
		})
		// Other words for the same amounts are no disagreement.
		if digits(nearest.Value) != digits(missing) || !metadata.IsRewording(nearest.Value, missing) {
			metadata.Overrule(&f.diagnostics, field, missing, nearest.Value)
		}
	}
	return shown
}

func digits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(char rune) bool { return !unicode.IsNumber(char) }), " ")
}

// shownRecipe returns the rows of the first list of ingredients that has quantities, and the steps that follow it.
func (f *finder) shownRecipe() (ingredients, steps []page.Value) {
	for i := range f.Blocks {
		if block := &f.Blocks[i]; block.Span.Len() > maxSectionLabel || block.Span.Start() < f.own.Start() {
			continue
		} else if ingredients == nil && isLabelled(block, ingredientsLabel) {
			rows := f.rowsUnder(i, view.MaxLine)
			measured := len(slices.DeleteFunc(slices.Clone(rows), func(row page.Value) bool { return digits(row.Value) == "" }))
			if measured > 1 && 3*measured >= len(rows) {
				ingredients = rows
			}
		} else if ingredients != nil && isLabelled(block, stepsLabel) {
			return ingredients, f.rowsUnder(i, maxCardLength)
		}
	}
	return ingredients, nil
}

// isLabelled tells the label of a section from the entry for it in a table of contents.
func isLabelled(block *page.Block, label *regexp.Regexp) bool {
	return block.Role != page.RoleListItem && len(block.Links) == 0 && label.MatchString(block.Text)
}

// rowsUnder returns the rows of the section that a label starts. Where it has a list, only that counts.
func (f *finder) rowsUnder(label, maxLength int) []page.Value {
	var rows, listed []page.Value
	level, end := cmp.Or(f.Blocks[label].Level, 6), 0
	for _, block := range f.BlocksIn(f.Around(label+1, label+3*maxRows)) {
		endsSection := block.Kind == page.KindHeading && block.Level <= level && !strings.HasSuffix(block.Text, ":")
		isProse := block.Span.Len() > maxLength && block.Table == nil && !strings.Contains(block.Text, "\n")
		isBeside := len(rows) > 0 && !block.IsMain() && block.Span.Len() > maxSectionLabel
		if endsSection || isProse || isBeside || block.Span.Len() <= maxSectionLabel && isLabelled(block, stepsLabel) {
			break
		}
		if block.Span.Start() < end || block.Kind == page.KindHeading || strings.HasSuffix(block.Text, ":") {
			continue
		}
		if span, isRow := f.rowAround(block); isRow && span.Len() <= maxLength {
			rows, listed, end = append(rows, f.Line(span)), append(listed, f.Line(span)), span.End()
			continue
		}
		for line := range f.linesOf(block) {
			if len(rows) < maxRows && !isHeaderRow(block, line) {
				rows = append(rows, f.Line(line))
			}
		}
	}
	if len(listed) > 1 {
		rows = listed
	}
	return rows[:min(len(rows), maxRows)]
}

func isHeaderRow(block *page.Block, line page.Span) bool {
	return block.Table != nil && slices.ContainsFunc(block.Table.ColumnSpans, line.Overlaps)
}

// rowAround returns the list item that a block is in or, for a bare quantity, the element that joins it to its words.
func (f *finder) rowAround(block *page.Block) (page.Span, bool) {
	isQuantity := digits(block.Text) != "" && !strings.ContainsFunc(block.Text, unicode.IsLetter)
	for element := range f.Ancestors(f.ElementAt(block.Span)) {
		span := f.Elements[element].Span
		if f.Elements[element].Node.DataAtom == atom.Li || isQuantity && span.End() > block.Span.End() {
			return span, block.Role == page.RoleListItem || span.Start() == block.Span.Start()
		}
	}
	return page.Span{}, false
}

var timeLabels = map[string][]string{
	"prepTime":  {"prep time", "preparation time", "prep", "vorbereitungszeit", "arbeitszeit", "temps de préparation"},
	"cookTime":  {"cook time", "cooking time", "cook", "kochzeit", "backzeit", "temps de cuisson"},
	"totalTime": {"total time", "total", "ready in", "gesamtzeit", "temps total"},
}

func (f *finder) setServingsAndTimes(item fields, node *schema.Node) {
	declared := item["recipeYield"].Value
	if shown := f.labelled("servings", "serves", "yield", "makes", "portionen", "portions"); digits(shown.Value) != "" {
		if declared.Value != "" && digits(declared.Value) != digits(shown.Value) {
			metadata.Overrule(&f.diagnostics, "recipeYield", declared.Value, shown.Value)
		}
		item.set("recipeYield", shown)
	}
	for _, field := range []string{"prepTime", "cookTime", "totalTime"} {
		declared, shown := node.Text(field), f.labelled(timeLabels[field]...)
		minutes := minutesOf(shown.Value)
		switch {
		case minutes == 0:
			shown = page.Value{Value: declared}
		case minutes == minutesOf(declared):
			shown.Value = declared
		default:
			if shown.Value = fmt.Sprintf("PT%dM", minutes); declared != "" {
				metadata.Overrule(&f.diagnostics, field, declared, shown.Value)
			}
		}
		item.set(field, shown)
	}
}

var duration = regexp.MustCompile(`(?i)(\d{1,4}(?:\.\d+)?) ?(h|std|stunde|m)`)

// minutesOf reads "1 hour 15 mins" and "PT1H15M" alike. It gives 0 for a range or a fraction.
func minutesOf(text string) int {
	if strings.ContainsAny(text, "-–/½¼¾") {
		return 0
	}
	minutes := 0.0
	for _, match := range duration.FindAllStringSubmatch(text[:min(len(text), maxCue)], 2) {
		number, _ := strconv.ParseFloat(match[1], 64) // The pattern admits only numbers.
		if !strings.EqualFold(match[2], "m") {
			number *= 60
		}
		minutes += number
	}
	return int(minutes)
}

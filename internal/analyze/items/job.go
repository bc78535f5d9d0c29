package items

import (
	"cmp"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/page"
)

func (f *finder) findJobs() {
	nodes := distinct(f.declared("JobPosting"), "title", "url")
	if len(nodes) <= 1 {
		f.findSubjectJob(cmp.Or(nodes...))
		return
	}
	for _, node := range nodes {
		if f.isDone() {
			return
		}
		title := f.line(node.Value("title", "name"), f.own)
		item := f.job(node, title, f.after(title))
		f.setSalary(item, node, f.amountsIn(f.after(title)), nil)
		f.add("JobPosting", item)
	}
}

// findSubjectJob takes a page without markup for a job's if it labels two of the place, the terms and the pay.
func (f *finder) findSubjectJob(node *schema.Node) {
	where := f.labelled("location", "job location", "standort", "arbeitsort")
	terms := f.labelled("employment type", "job type", "contract", "contract type", "anstellungsart")
	pay := f.labelled("salary", "salary range", "pay", "pay range", "compensation", "gehalt", "salaire")
	salary := slices.DeleteFunc(f.amountsIn(pay.Span), func(a amount) bool { return !a.mayBePrice() })
	if node == nil {
		signs := slices.DeleteFunc([]bool{where.Value != "", terms.Value != "", len(salary) > 0}, func(is bool) bool { return !is })
		if len(signs) < 2 || f.IsThread || len(f.Markup.Of("Article", "BlogPosting")) > 0 {
			return
		}
	}
	item := f.job(node, f.subjectName("title", node.Value("title", "name")), f.own)
	item.set("jobLocation", f.prefer("jobLocation", item["jobLocation"].Value, where))
	item.set("hiringOrganization", f.prefer("hiringOrganization", item["hiringOrganization"].Value, f.labelled("company", "employer")))
	if item["employmentType"].List == nil {
		item.set("employmentType", f.prefer("employmentType", item["employmentType"].Value, terms))
	}
	for field, labels := range map[string][]string{
		"datePosted": {"posted", "date posted", "posted on"}, "validThrough": {"closing date", "closes", "deadline", "apply by"},
	} {
		if shown := f.datesIn(f.labelled(labels...).Span); len(shown) > 0 && item[field].Span.Len() == 0 {
			item.set(field, shown[0])
		}
	}
	f.setSalary(item, node, f.amountsIn(f.own), salary)
	f.add("JobPosting", item)
}

func (f *finder) job(node *schema.Node, title page.Value, within page.Span) fields {
	item := fields{}
	item.set("title", title)
	item.set("hiringOrganization", f.line(node.Value("hiringOrganization"), within))
	item.set("jobLocation", f.line(placeOf(node.Value("jobLocation")), within))
	item.setSome("employmentType", f.lines(node.Values("employmentType"), within))
	item.set("datePosted", f.date(node.Text("datePosted"), within))
	item.set("validThrough", f.date(node.Text("validThrough"), within))
	return item
}

// setSalary gives the pay as one amount, or as the two ends of a range. Labelled are the amounts that the page calls the pay.
func (f *finder) setSalary(item fields, node *schema.Node, amounts, labelled []amount) {
	pay := node.Value("baseSalary")
	quantity := cmp.Or(pay.Node.Value("value").Node, pay.Node)
	texts := []string{quantity.Text("minValue"), quantity.Text("maxValue")}
	if texts[0]+texts[1] == "" {
		texts = []string{cmp.Or(quantity.Text("value"), pay.Text)}
	}
	currency := strings.ToUpper(cmp.Or(pay.Node.Text("currency"), node.Text("salaryCurrency")))
	item.set("salaryCurrency", page.Value{Value: currency})
	item.set("unitText", page.Value{Value: cmp.Or(quantity.Text("unitText"), pay.Node.Text("unitText"))})
	// "£45k" is not read as 45.
	labelled = slices.DeleteFunc(labelled, func(a amount) bool {
		return strings.EqualFold(f.Slice(page.Span{a.Span.End(), a.Span.End() + 1}), "k")
	})
	if len(labelled) > 0 {
		amounts = labelled[:1]
		if len(labelled) > 1 && labelled[1].endsRange {
			amounts = labelled[:2]
		}
	}
	var values []page.Value
	for _, text := range slices.Compact(texts) {
		var o offer
		if o.price, o.number, _ = parseAmount(text); o.number == 0 {
			continue
		}
		if at := slices.IndexFunc(amounts, o.isShownBy); at >= 0 {
			values = append(values, amounts[at].Value)
		} else if values = append(values, page.Value{Value: o.price}); len(labelled) > 0 {
			metadata.Overrule(&f.diagnostics, "baseSalary", o.price, amounts[min(len(values), len(amounts))-1].Value.Value)
		}
	}
	if len(labelled) > 0 {
		values = nil
		for _, a := range amounts {
			values = append(values, a.Value)
		}
		f.setCurrency(item, "salaryCurrency", currency, amounts[0])
	}
	item.setSome("baseSalary", values)
}

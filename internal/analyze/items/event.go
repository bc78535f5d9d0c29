package items

import (
	"cmp"

	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

func (f *finder) findEvents() {
	nodes := distinct(f.declared("Event", "Festival", "Hackathon"), "name", "startDate")
	if len(nodes) == 1 && f.isTitled(nodes[0].Text("name")) || len(nodes) == 0 {
		f.findSubjectEvent(cmp.Or(nodes...))
		return
	}
	rest := f.own
	for _, node := range nodes {
		if f.isDone() {
			return
		}
		name := f.line(node.Value("name"), rest, f.own)
		rest[0] = max(rest.Start(), name.Span.End())
		item := f.event(node, name, f.after(name))
		f.setPrice(item, offersOf(node), f.amountsIn(f.after(name)), view.None)
		f.add("Event", item)
	}
}

// findSubjectEvent takes a page without markup for an event's if it labels a date and a place.
func (f *finder) findSubjectEvent(node *schema.Node) {
	when := f.datesIn(f.labelled("when", "date", "dates", "date and time", "date & time", "starts", "start", "wann", "termin", "datum").Span)
	where := f.labelled("where", "venue", "location", "place", "wo", "ort", "lieu", "lugar")
	if node == nil && (len(when) == 0 || where.Value == "" || len(f.items) > 0 || f.IsThread) {
		return
	}
	name := f.subjectName("name", node.Value("name"))
	item := f.event(node, name, f.own)
	if len(when) == 0 && item["startDate"].Span.Len() == 0 {
		// The only date under the title is the event's.
		if when = f.datesIn(f.after(name)); len(when) != 1 {
			when = nil
		}
	}
	if len(when) > 0 {
		declared := f.date(node.Text("startDate"), when[0].Span)
		if declared.Span.Len() == 0 && item["endDate"].Span.Len() == 0 {
			delete(item, "endDate") // It is as stale as the start.
		}
		item.set("startDate", f.overrule("startDate", declared, when[0]))
	}
	if len(when) > 1 {
		item.set("endDate", f.overrule("endDate", f.date(node.Text("endDate"), when[1].Span), when[1]))
	}
	item.set("location", f.prefer("location", item["location"].Value, where))
	amounts, lead := f.amountsIn(f.labelled("price", "tickets", "cost", "admission", "entry", "eintritt").Span), 0
	if len(amounts) == 0 || !amounts[0].mayBePrice() {
		amounts, lead = f.amountsOfSubject(name, node != nil)
	}
	f.setPrice(item, offersOf(node), amounts, lead)
	f.add("Event", item)
}

func (f *finder) event(node *schema.Node, name page.Value, within page.Span) fields {
	item := fields{}
	item.set("name", name)
	item.set("startDate", f.date(node.Text("startDate"), within))
	item.set("endDate", f.date(node.Text("endDate"), within))
	item.set("location", f.line(placeOf(node.Value("location")), within))
	item.set("organizer", f.line(node.Value("organizer"), within))
	item.setSome("performer", f.lines(node.Values("performer"), within))
	item.set("eventStatus", page.Value{Value: schema.Term(node.Text("eventStatus"))})
	return item
}

// placeOf returns what names a place: its name, or else its town or its address.
func placeOf(place schema.Value) schema.Value {
	if place.Node == nil || place.Node.Text("name") != "" {
		return place
	}
	address := place.Node.Value("address")
	if address.Node == nil {
		return cmp.Or(address, place.Node.Value("addressLocality", "url"))
	}
	return address.Node.Value("addressLocality", "streetAddress", "addressRegion", "addressCountry")
}

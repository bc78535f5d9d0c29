package pdf_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// terse writes a row as "a|b;", and a header as "[a|b;]".
var terse = strings.NewReplacer(
	"<tr><td>", "", "<tr><th>", "", "</td><td>", "|", "</th><th>", "|", "</td></tr>", ";", "</th></tr>", ";",
	"<tr><td ", "<", "<tr><th ", "<", "</td><td ", "|<", "</th><th ", "|<",
	"<thead>", "[", "</thead>", "]", `<tbody data-sb-page="1">`, "", "</tbody>", "", tidesHTML, "",
)

func TestTables(t *testing.T) {
	berths := []string{"Berth|Length|Depth|Fee", "A|12|2.5|40", "B||3.0|55", "C|20||", "Visitors|15|2.0|70"}
	const berthsTable = "[Berth|Length|Depth|Fee;]A|12|2.5|40;B||3.0|55;C|20||;Visitors|15|2.0|70;"
	for name, c := range map[string]struct{ content, want string }{
		"Ruled":   {cells(72, 200, 90, berths...) + grid(72, 200, 90, 4, 5), berthsTable},
		"Unruled": {cells(72, 200, 90, berths...), berthsTable},
		"ThreeRules": {
			cells(72, 200, 90, berths...) + rule(72, 200, 432, 200) + rule(72, 218, 432, 218) + rule(72, 290, 432, 290),
			berthsTable,
		},
		"DrawnByColumn": {
			cells(72, 200, 90, "Boat", "Tern", "Skua", "Puffin") + cells(162, 200, 90, "Rig", "Sloop", "Ketch", "Yawl") +
				cells(252, 200, 90, "Crew", "2", "", "3"),
			"[Boat|Rig|Crew;]Tern|Sloop|2;Skua|Ketch|;Puffin|Yawl|3;",
		},
		"WordsOnly": {
			cells(72, 200, 110, "Flag|Colour|Meaning", "Alfa|blue|diver down", "Bravo|red|dangerous cargo", "Quebec|yellow|all well"),
			"[Flag|Colour|Meaning;]Alfa|blue|diver down;Bravo|red|dangerous cargo;Quebec|yellow|all well;",
		},
		"TwoColumns": {
			cells(72, 200, 150, "Item|Price", "Diesel|1.42", "Water|0.10", "Ice|3.50", "Shower|2.00"),
			"[Item|Price;]Diesel|1.42;Water|0.10;Ice|3.50;Shower|2.00;",
		},
		"WrappedCells": {
			cells(72, 200, 120, "Light|Character|Range", "North pier|Two white flashes|8") + lines(196, 243, "every ten seconds") +
				cells(72, 248, 120, "Bar buoy|Quick green|3", "Old tower|Fixed red|11"),
			"[Light|Character|Range;]North pier|Two white flashes every ten seconds|8;Bar buoy|Quick green|3;Old tower|Fixed red|11;",
		},
		"MergedByRules": {
			cells(72, 200, 90, "Quay|Landings", "|2023|2024", "North|12|14", "|7|9", "South|5|6") +
				rule(72, 200, 342, 200) + rule(162, 218, 342, 218) + rule(72, 236, 342, 236) + rule(162, 254, 342, 254) +
				rule(72, 272, 342, 272) + rule(72, 290, 342, 290) +
				rule(72, 200, 72, 290) + rule(162, 200, 162, 290) + rule(252, 218, 252, 290) + rule(342, 200, 342, 290),
			`[<rowspan="2">Quay|<colspan="2">Landings;2023|2024;]<rowspan="2">North|12|14;7|9;South|5|6;`,
		},
		"HeadingOverTwoColumns": {
			text(10, 205, 213, "Summer") + text(10, 350, 213, "Winter") + rule(162, 218, 282, 218) + rule(302, 218, 422, 218) +
				cells(92, 218, 70, "Quay|Boats|Tonnes|Boats|Tonnes", "North|12|140|7|95", "South|5|61|3|20", "East|9|88|8|71"),
			`[|<colspan="2">Summer|<colspan="2">Winter;Quay|Boats|Tonnes|Boats|Tonnes;]` +
				"North|12|140|7|95;South|5|61|3|20;East|9|88|8|71;",
		},
		"CurrencySetApart": {
			cells(72, 200, 100, "Account|2024|2023", "Dues|$|$", "Rents|310|295", "Total|$|$") +
				cells(200, 218, 100, "1,200|1,150", "", "1,510|1,445"),
			"[Account|2024|2023;]Dues|$ 1,200|$ 1,150;Rents|310|295;Total|$ 1,510|$ 1,445;",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := blocksOf(t, lines(72, 150, tides...)+c.content+lines(72, 320, tides...))
			assert.Equal(t, "<table>"+c.want+"</table>", terse.Replace(got))
		})
	}
}

func TestTableRunsOverAPageBreak(t *testing.T) {
	const header = "Berth|Length|Fee"
	first := cells(72, 660, 90, header, "A|12|40", "B|14|55") + grid(72, 660, 90, 3, 3) + text(9, 300, 760, "1")
	const start = `<table>[Berth|Length|Fee;]A|12|40;B|14|55;`
	for name, c := range map[string]struct{ second, want string }{
		"HeaderRepeated": {
			cells(72, 72, 90, header, "C|20|80", "D|9|30") + grid(72, 72, 90, 3, 3),
			start + `<tbody data-sb-page="2">C|20|80;D|9|30;</table>`,
		},
		"NoHeader": {
			cells(72, 72, 90, "C|20|80", "D|9|30") + grid(72, 72, 90, 3, 2),
			start + `<tbody data-sb-page="2">C|20|80;D|9|30;</table>`,
		},
		"OneRowLeft": {
			cells(72, 72, 90, "C|20|80") + grid(72, 72, 90, 3, 1) + lines(72, 130, tides...),
			start + `<tbody data-sb-page="2">C|20|80;</table>`,
		},
		"AnotherTable": {
			cells(72, 72, 90, "Crane|Reach|Load", "Old|8|2", "New|14|6") + grid(72, 72, 90, 3, 3),
			start + "</table>",
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Contains(t, terse.Replace(blocksOf(t, lines(72, 600, tides...)+first, c.second)), c.want)
		})
	}
}

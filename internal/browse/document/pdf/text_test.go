package pdf_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/browse/document/pdf/pdftest"
)

func TestColumnsAreReadInTurn(t *testing.T) {
	left := []string{
		"The ferry leaves the north quay at seven and", "calls at both islands before it turns for home,", "weather allowing.", "",
		"Tickets are sold on board, and bicycles go free", "of charge on every crossing but the last one of", "the day, which is kept for the lorries that take",
	}
	right := []string{
		"the catch to market on the mainland, and which", "is often full by the time that it has left the outer", "island.", "",
		"Dogs must stay on the open deck at all times,", "and their owners are asked to keep them away", "from the ropes.",
	}
	var byLines string
	for i := range left {
		byLines += lines(72, 200+12*float64(i), left[i]) + lines(320, 200+12*float64(i), right[i])
	}
	for name, content := range map[string]string{
		"DrawnInOrder":    lines(72, 200, left...) + lines(320, 200, right...),
		"DrawnRightFirst": lines(320, 200, right...) + lines(72, 200, left...),
		"DrawnLineByLine": byLines,
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, "<h1>Crossings</h1>"+
				"<p>The ferry leaves the north quay at seven and calls at both islands before it turns for home, weather allowing.</p>"+
				"<p>Tickets are sold on board, and bicycles go free of charge on every crossing but the last one of the day, "+
				"which is kept for the lorries that take the catch to market on the mainland, and which is often full by the "+
				"time that it has left the outer island.</p>"+
				"<p>Dogs must stay on the open deck at all times, and their owners are asked to keep them away from the ropes.</p>",
				blocksOf(t, bold(18, 72, 170, "Crossings")+content))
		})
	}
}

func TestBlocks(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"Headings": {
			bold(20, 72, 100, "Harbour guide") + bold(14, 72, 140, "1 Tides") + lines(72, 160, tides...) +
				bold(10, 72, 215, "1.1 Springs") + lines(72, 230, tides...),
			"<h1>Harbour guide</h1><h2>1 Tides</h2>" + tidesHTML + "<h3>1.1 Springs</h3>" + tidesHTML,
		},
		"MarkersDrawnApart": {
			lines(72, 100, tides...) + lines(72, 150, "3.", "4.", "5.") + lines(92, 150, "Oars", "A bailer", "Flares"),
			tidesHTML + `<ol><li value="3">Oars</li><li value="4">A bailer</li><li value="5">Flares</li></ol>`,
		},
		"NestedList": {
			lines(72, 100, tides...) + lines(72, 150, "• Rope") + lines(90, 162, "– hemp", "– nylon") + lines(72, 186, "• Chain"),
			tidesHTML + "<ul><li>Rope<ul><li>hemp</li><li>nylon</li></ul></li><li>Chain</li></ul>",
		},
		"LetteredClauses": {
			lines(72, 100, tides...) + lines(72, 150, "(a)", "(b)") + lines(96, 150, "by day;", "by night."),
			tidesHTML + "<p>(a) by day;</p><p>(b) by night.</p>",
		},
		"Power": {
			text(10, 72, 200, "It holds 10") + text(7, 119, 196, "3") + text(10, 126, 200, "tonnes."),
			"<p>It holds 10<sup>3</sup> tonnes.</p>",
		},
		"Initial": {
			text(40, 72, 224, "W") + lines(112, 200, "hen the wind backs to the south the swell reaches the inner",
				"basin, and the boats there have to be moved up the river to") + lines(112, 224, "the old quay."),
			"<p>When the wind backs to the south the swell reaches the inner basin, and the boats there have to be " +
				"moved up the river to the old quay.</p>",
		},
		"Code": {
			lines(72, 100, tides...) + pdftest.Typed(10, 72, 150, "if a < b {") + pdftest.Typed(10, 84, 162, "sail()") +
				pdftest.Typed(10, 72, 174, "}"),
			tidesHTML + "<pre>if a &lt; b {  sail()}</pre>",
		},
		"Contents": {
			cells(72, 200, 300, "Tides ..........|3", "Moorings ..........|8", "Fees ..........|15", "Index ..........|21"),
			"<p>Tides 3</p><p>Moorings 8</p><p>Fees 15</p><p>Index 21</p>",
		},
		"Sideways": {
			pdftest.Turned(10, 200, 700, 90, tides[0]) + pdftest.Turned(10, 212, 700, 90, tides[1]) +
				pdftest.Turned(10, 224, 700, 90, tides[2]),
			tidesHTML,
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, blocksOf(t, c.content)) })
	}
}

func TestFurnitureIsBoilerplate(t *testing.T) {
	const mark = "<p data-sb-boilerplate>"
	t.Run("RunningHeads", func(t *testing.T) {
		furniture := func(number int) string {
			return text(9, 72, 40, "Harbour guide") + text(9, 280, 760, fmt.Sprintf("Sheet %d of 2", number))
		}
		assert.Equal(t, mark+"Harbour guide</p><p>"+tides[0]+" "+tides[1]+` <span data-sb-page="2">`+tides[2]+"</span></p>"+
			mark+"Sheet 1 of 2</p>"+mark+"Harbour guide</p>"+mark+"Sheet 2 of 2</p>",
			blocksOf(t, furniture(1)+lines(72, 690, tides[:2]...), furniture(2)+lines(72, 100, tides[2])))
	})
	t.Run("NotTotals", func(t *testing.T) {
		assert.NotContains(t, blocksOf(t, lines(72, 200, tides...)+lines(72, 740, "Total due: 120"),
			lines(72, 200, tides...)+lines(72, 740, "Total due: 85")), mark)
	})
	for name, x := range map[string]float64{"LineNumbersLeft": 45, "LineNumbersRight": 540} {
		t.Run(name, func(t *testing.T) {
			var content string
			for i := range 6 {
				y := 200 + 24*float64(i)
				content += text(8, x, y, strconv.Itoa(98+i)) + lines(72, y, tides[i%3])
			}
			assert.Equal(t, mark+"98 99 100 101 102 103</p>"+tidesHTML+tidesHTML, blocksOf(t, content))
		})
	}
	for name, angle := range map[string]float64{"Rising": 45, "Falling": -30, "Level": 0} {
		t.Run("Watermark"+name, func(t *testing.T) {
			got := blocksOf(t, pdftest.Turned(60, 100, 232, angle, "NOT FINAL")+lines(72, 200, tides...))
			assert.Contains(t, got, tidesHTML)
			assert.Contains(t, got, mark+"NOT FINAL</p>")
		})
	}
	t.Run("StampInTheMargin", func(t *testing.T) {
		assert.Equal(t, tidesHTML+mark+"Downloaded on 3 May</p>",
			blocksOf(t, pdftest.Turned(9, 25, 600, 90, "Downloaded on 3 May")+lines(72, 200, tides...)))
	})
}

package xlsx

import (
	"semantic-browser/internal/browse/document/archive"
)

// isoDate stands for the short date of the reader's own country, which a file does not hold. No one misreads it.
const isoDate = "yyyy-mm-dd"

// builtIn are the format codes that files name by number alone (ECMA-376, part 1, 18.8.30). Those of a currency
// have no sign here, since that too is the reader's own.
var builtIn = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
	14: isoDate, 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss",
	22: isoDate + " hh:mm", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
	5: whole, 6: whole, 37: whole, 38: whole, 7: cents, 8: cents, 39: cents, 40: cents,
	41: whole + `;"-"`, 42: whole + `;"-"`, 43: cents + `;"-"`, 44: cents + `;"-"`,
	// Chinese, Japanese and Korean.
	27: isoDate, 28: isoDate, 29: isoDate, 30: isoDate, 31: isoDate, 32: "h:mm", 33: "h:mm:ss", 34: isoDate, 35: isoDate,
	36: isoDate, 50: isoDate, 51: isoDate, 52: isoDate, 53: isoDate, 54: isoDate, 55: isoDate, 56: isoDate, 57: isoDate, 58: isoDate,
}

const whole, cents = "#,##0;(#,##0)", "#,##0.00;(#,##0.00)"

// formatCodes returns the code of each cell style. It is "" for General.
func formatCodes(styles *archive.Node) []string {
	custom := styles.Child("numFmts").Index("numFmt", "numFmtId")
	var codes []string
	for _, style := range styles.Child("cellXfs").All("xf") {
		code := builtIn[style.Int("numFmtId", 0)]
		if format := custom[style.Attr("numFmtId")]; format != nil {
			code = format.Attr("formatCode")
		}
		codes = append(codes, code)
	}
	return codes
}

package page

// Attributes by which a composed page records what only a browser knows, so
// that its text can be derived from the HTML alone.
const (
	// AttrComposed, on <html>, says that the attributes below come from computed
	// styles. Without it, visibility is judged from the markup.
	AttrComposed = "data-sb-composed"
	// AttrHidden marks an element whose whole subtree no reader sees.
	AttrHidden = "data-sb-hidden"
	// AttrCollapsed marks a subtree that is unseen until a reader opens it.
	AttrCollapsed = "data-sb-collapsed"
	// AttrDisplay is "block" or "inline" where CSS overrides the tag's default.
	AttrDisplay = "data-sb-display"
	// AttrPreformatted marks an element other than <pre> whose white space CSS keeps.
	AttrPreformatted = "data-sb-pre"
	// AttrRaised marks an element other than <sup> that CSS sets as a superscript.
	AttrRaised = "data-sb-raised"
	// AttrGap lists the sides, "before" and "after", on which layout sets an inline element apart.
	// It and the six below count only under TextVisual.
	AttrGap = "data-sb-gap"
	// AttrInRow marks a box that stands in one line with its siblings.
	AttrInRow = "data-sb-row"
	// AttrSmall marks two digits that are set smaller than what comes before, as cents are.
	AttrSmall = "data-sb-small"
	// AttrStruck marks an element that CSS draws a line through.
	AttrStruck = "data-sb-struck"
	// AttrCounter holds the CSS counter style of a list item, where it is not its list's default.
	AttrCounter = "data-sb-counter"
	// AttrGlyph holds the sign that CSS generates in a table cell without text.
	AttrGlyph = "data-sb-glyph"
	// AttrDrawn marks a formula that shows although all its text is hidden, since CSS draws its glyphs.
	AttrDrawn = "data-sb-drawn"
	// AttrFrame, on the <div> that stands for an inlined frame, holds the frame's
	// URL, against which the links inside it resolve.
	AttrFrame = "data-sb-frame"
	// AttrRef holds a control's ref. Only a View has it.
	AttrRef = "data-sb-ref"
	// AttrPage holds the number of the PDF page that an element's text is on, from 1.
	// On a table's row or group of rows, or on a <span>, it leaves the block whole.
	AttrPage = "data-sb-page"
	// AttrOCR marks an element whose text was recognised in a picture, and so may have errors.
	AttrOCR = "data-sb-ocr"
	// AttrBoilerplate marks what is not a document's own content, such as a running
	// head or a hidden sheet. Outside a table's cell it makes blocks of its own.
	AttrBoilerplate = "data-sb-boilerplate"
	// AttrDocument, on <html>, holds the media type of a source that was not HTML.
	// Such a document has no boilerplate but what is marked so.
	AttrDocument = "data-sb-document"
)

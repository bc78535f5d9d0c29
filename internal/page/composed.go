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
	// AttrFrame, on the <div> that stands for an inlined frame, holds the frame's
	// URL, against which the links inside it resolve.
	AttrFrame = "data-sb-frame"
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

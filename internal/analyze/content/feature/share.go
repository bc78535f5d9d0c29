package feature

import (
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

var shareOpenings = []string{
	"share on ", "share this", "share via ", "share to ", "share:", "teilen auf ", "partager sur ", "compartir en ", "condividi su ", "分享到",
}

// isShareBar recognises by its wording a share bar that no class name gives away.
func isShareBar(block *page.Block) bool {
	return len(block.Links) > 0 && !strings.HasSuffix(block.Text, ".") && slices.ContainsFunc(shareOpenings, func(opening string) bool {
		return len(block.Text) >= len(opening) && strings.EqualFold(block.Text[:len(opening)], opening)
	})
}

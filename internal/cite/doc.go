// Package cite checks whether a page says what a quote claims, and links to
// the place where it does.
package cite

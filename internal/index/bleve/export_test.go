package bleve

// Outdate marks a collection as written in an older layout.
func (x *Index) Outdate(slug string) error {
	return x.collections[slug].engine.SetInternal([]byte(totalsKey), []byte(`{"layout":0,"commits":1000}`))
}

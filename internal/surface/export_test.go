package surface

// SchemaJSON is the embedded schema.
var SchemaJSON = schemaJSON

// SchemaVerdicts returns what the quick check and the library each say of a JSON text.
func SchemaVerdicts(text []byte) (fits, valid bool, err error) {
	tree, err := decode(text, new(report))
	if err != nil {
		return false, false, err
	}
	return new(fitting).fits(tree, schema().root), schema().root.Validate(tree.value()) == nil, nil
}

// Decoded returns the value that a sound JSON text is read as.
func Decoded(text []byte) any {
	tree, _ := decode(text, new(report))
	return tree.value()
}

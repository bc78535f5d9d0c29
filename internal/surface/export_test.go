package surface

// SchemaJSON is the embedded schema.
var SchemaJSON = schemaJSON

// SchemaVerdicts returns what the quick check and the library each say of a JSON text.
func SchemaVerdicts(text []byte) (fits, valid bool, err error) {
	tree, err := decode(text, new(report))
	if err != nil {
		return false, false, err
	}
	return fitting{}.fits(tree, schema().root), schema().root.Validate(tree.value()) == nil, nil
}

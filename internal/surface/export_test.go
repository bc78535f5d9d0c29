package surface

// SchemaJSON lets benchmarks compile the embedded schema as any user of the library would.
var SchemaJSON = schemaJSON

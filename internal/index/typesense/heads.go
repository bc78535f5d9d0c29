package typesense

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/typesense/typesense-go/v3/typesense/api"

	"semantic-browser/internal/index/record"
)

// exportDocuments is about what the server exports in a second, well within a read's timeout.
const exportDocuments = 5000

// Heads implements record.Backend. Digests are spread evenly, so it reads the collection by ranges of its order.
func (x *Index) Heads(ctx context.Context, slug string) ([]record.Head, error) {
	found, err := x.locate(ctx, slug)
	if err != nil || !found.isCurrent() {
		return nil, err
	}
	const orders = int64(1) << (4*keyDigits + positionBits)
	step := orders / int64(found.Documents/exportDocuments+1)
	heads, counts := map[string]*record.Head{}, map[string]int{}
	for least := int64(0); least < orders; least += step {
		filter := fmt.Sprintf("order:[%d..%d]", max(least, 1), least+step-1) // A guard's is 0.
		err := x.export(ctx, found.Name, filter, "id,key,head", func(doc *document) {
			if counts[doc.Key]++; doc.Head != nil {
				heads[doc.Key] = doc.Head
			}
		})
		if err != nil {
			return nil, err
		}
	}
	var list []record.Head
	for key, head := range heads {
		head.Records = counts[key]
		list = append(list, *head)
	}
	return list, nil
}

// export visits some fields of each document that passes a filter.
func (x *Index) export(ctx context.Context, name, filter, fields string, visit func(*document)) error {
	body, err := bodyOf(x.api.ExportDocuments(ctx, name, &api.ExportDocumentsParams{FilterBy: &filter, IncludeFields: &fields}))
	if err != nil {
		return err
	}
	for line := range bytes.Lines(bytes.TrimSpace(body)) {
		var doc document
		if err := json.Unmarshal(line, &doc); err != nil || !ownID.MatchString(doc.ID) {
			return garbled(fmt.Errorf("export gave the line %.100q", line))
		}
		visit(&doc)
	}
	return nil
}

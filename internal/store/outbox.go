package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"semantic-browser/internal/page"
)

// Entries say what a server's collections should hold under some keys.
type Entries struct {
	Pages    []PageEntry
	Entities []EntityEntry
}

// PageEntry is a page's place in one collection.
type PageEntry struct {
	Collection
	PageID string
	// AnalysisKey is empty if the page is to be removed.
	AnalysisKey string
	// Pending says that the index does not have it yet.
	Pending bool
	version int64
}

// EntityEntry is an entity's totals in one collection. With no pages it is to be removed.
type EntityEntry struct {
	Collection      Collection
	ID, Name        string
	Type            page.EntityType
	Aliases         []string
	Pages, Mentions int
	Pending         bool
	version         int64
}

// Sizes says which pages a Selection takes.
type Sizes int

// The sizes.
const (
	AllPages Sizes = iota
	SmallPages
	LargePages
)

// Selection picks a batch of a server's entries, in the order of their ids.
type Selection struct {
	Server string
	// Pending keeps only those that the index does not have yet.
	Pending bool
	Sizes   Sizes
	// Except lists collections of the server to leave out.
	Except []Collection
	// AfterPage and AfterEntity are the last ids of the batch before.
	AfterPage, AfterEntity string
	// Pages and Entities bound the ids in the batch.
	Pages, Entities int
}

// filter returns the condition on a table whose rows have their kind in an
// expression, and the arguments of a statement that takes ids after $2, $3 at most.
func (selection Selection) filter(kind, after string, limit int) (condition string, args []any) {
	condition, args = `server = $1`, []any{selection.Server, after, limit}
	if selection.Pending {
		condition += ` AND version > synced`
	}
	for _, left := range selection.Except {
		args = append(args, left.Kind, left.Name)
		condition += fmt.Sprintf(` AND NOT (%s = $%d AND collection = $%d)`, kind, len(args)-1, len(args))
	}
	return condition, args
}

// Entries returns a batch, which is empty when there is no more.
func (s *Store) Entries(ctx context.Context, selection Selection) (entries Entries, err error) {
	filter, args := selection.filter(`kind`, selection.AfterPage, selection.Pages)
	if selection.Sizes != AllPages {
		filter += fmt.Sprintf(` AND large = %d`, asInteger(selection.Sizes == LargePages))
	}
	entries.Pages, err = selectAll(ctx, s.reader, func(e *PageEntry) []any {
		return []any{&e.Server, &e.Kind, &e.Name, &e.PageID, &e.AnalysisKey, &e.Pending, &e.version}
	}, `SELECT server, kind, collection, page_id, analysis_key, version > synced, version FROM index_pages WHERE `+filter+` AND page_id IN
		(SELECT DISTINCT page_id FROM index_pages WHERE `+filter+` AND page_id > $2 ORDER BY page_id LIMIT $3)
		ORDER BY page_id`, args...)
	if err != nil || selection.Entities == 0 {
		return entries, err
	}
	filter, args = selection.filter(`'`+entitiesKind+`'`, selection.AfterEntity, selection.Entities)
	entries.Entities, err = selectAll(ctx, s.reader, func(e *EntityEntry) []any {
		e.Collection.Kind = entitiesKind
		return []any{&e.Collection.Server, &e.Collection.Name, &e.ID, &e.Name, &e.Type, jsonText{&e.Aliases}, &e.Pages, &e.Mentions, &e.Pending, &e.version}
	}, `SELECT server, collection, entity_id, name, type, aliases, pages, mentions, version > synced, version FROM index_entities WHERE `+filter+` AND entity_id IN
		(SELECT DISTINCT entity_id FROM index_entities WHERE `+filter+` AND entity_id > $2 ORDER BY entity_id LIMIT $3)
		ORDER BY entity_id`, args...)
	return entries, err
}

// MarkSynced records that the index has taken the entries. One that has changed
// since it was read stays pending.
func (s *Store) MarkSynced(ctx context.Context, entries Entries) error {
	pages, entities := [][]any{}, [][]any{}
	for _, e := range entries.Pages {
		pages = append(pages, []any{e.version, e.PageID, e.Server, e.Name, e.Kind})
	}
	for _, e := range entries.Entities {
		entities = append(entities, []any{e.version, e.ID, e.Collection.Server, e.Collection.Name})
	}
	mark := `SET synced = CAST(value ->> 0 AS BIGINT) FROM ` + s.eachOf("$1") + `
		WHERE synced < CAST(value ->> 0 AS BIGINT) AND server = value ->> 2 AND collection = value ->> 3`
	return s.writeIndex(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE index_pages `+mark+` AND page_id = value ->> 1 AND kind = value ->> 4`, jsonText{pages})
		if err == nil {
			_, err = tx.ExecContext(ctx, `UPDATE index_entities `+mark+` AND entity_id = value ->> 1`, jsonText{entities})
		}
		return err
	})
}

// MarkPending makes every entry of a collection pending again.
func (s *Store) MarkPending(ctx context.Context, in Collection) error {
	return s.updateEntries(ctx, in, `version = version + 1`)
}

// MarkRebuilt records that a collection was written anew from its entries. Those that
// changed at or after a time may have been missed, and are pending; the others are not.
func (s *Store) MarkRebuilt(ctx context.Context, in Collection, began time.Time) error {
	return s.updateEntries(ctx, in, `version = CASE WHEN changed_at < $3 THEN version ELSE version + 1 END,
		synced = CASE WHEN changed_at < $3 THEN version ELSE synced END`, began.UnixMicro())
}

// updateEntries makes assignments, whose arguments start at $3, in all of a collection's entries.
func (s *Store) updateEntries(ctx context.Context, in Collection, assignments string, args ...any) error {
	args = append([]any{in.Server, in.Name}, args...)
	query := `UPDATE index_entities SET ` + assignments + ` WHERE server = $1 AND collection = $2`
	if in.Kind != entitiesKind {
		args = append(args, in.Kind)
		query = fmt.Sprintf(`UPDATE index_pages SET %s WHERE server = $1 AND collection = $2 AND kind = $%d`, assignments, len(args))
	}
	return s.writeIndex(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, query, args...)
		return err
	})
}

// Collections lists those of a server that were ever written to.
func (s *Store) Collections(ctx context.Context, server string) ([]Collection, error) {
	return selectAll(ctx, s.reader, func(c *Collection) []any { return []any{&c.Server, &c.Kind, &c.Name} },
		`SELECT server, kind, name FROM index_collections WHERE server = $1 ORDER BY kind, name`, server)
}

// CountIndexed returns how many pages the entries of a server are about.
func (s *Store) CountIndexed(ctx context.Context, server string) (count int, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT count(DISTINCT page_id) FROM index_pages WHERE server = $1`, server).Scan(&count)
	return count, err
}

// CountPending returns how many pages, or entities, a collection lacks or holds an outdated form of, but counts no further than most.
func (s *Store) CountPending(ctx context.Context, in Collection, most int) (int, error) {
	query := `SELECT 1 FROM index_pages WHERE server = $1 AND page_id > '' AND version > synced AND collection = $2 AND kind = $4`
	if in.Kind == entitiesKind {
		query = `SELECT 1 FROM index_entities WHERE server = $1 AND entity_id > '' AND version > synced AND collection = $2 AND $4 <> ''`
	}
	pending, err := selectAll(ctx, s.reader, oneColumn[int], query+` LIMIT $3`, in.Server, storable(in.Name), most, in.Kind)
	return len(pending), err
}

// HasPending reports whether the service's own index lacks anything.
func (s *Store) HasPending(ctx context.Context) (bool, error) {
	pending, err := selectAll(ctx, s.reader, oneColumn[int], `SELECT 1 FROM index_pages WHERE server = '' AND version > synced
		UNION ALL SELECT 1 FROM index_entities WHERE server = '' AND version > synced LIMIT 1`)
	return len(pending) > 0, err
}

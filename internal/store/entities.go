package store

import (
	"context"
	"database/sql"
	"encoding/json"

	"semantic-browser/internal/page"
)

// share counts one page's mentions by entity id.
type share map[string]int

func shareOf(entities []page.Entity) share {
	counts := share{}
	for _, entity := range entities {
		counts[entity.ID] += len(entity.Mentions)
	}
	delete(counts, "") // nothing could find it
	return counts
}

// entityChange is what one page adds to an entity's row, or takes from it.
type entityChange struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Type string `json:"type"`
	// Aliases is JSON, or "null" for none.
	Aliases  string `json:"aliases"`
	Pages    int    `json:"pages"`
	Mentions int    `json:"mentions"`
}

func changesBetween(before, after share, entities []page.Entity) ([]entityChange, error) {
	var changes []entityChange
	for id, mentions := range before {
		if _, stays := after[id]; !stays {
			changes = append(changes, entityChange{ID: id, Aliases: "null", Pages: -1, Mentions: -mentions})
		}
	}
	// A posted analysis may list an id twice, and a statement changes each row once.
	seen := map[string]bool{"": true}
	for _, entity := range entities {
		if seen[entity.ID] {
			continue
		}
		seen[entity.ID] = true
		if err := checkKey("entity id", entity.ID); err != nil {
			return nil, err
		}
		aliases, _ := json.Marshal(append([]string(nil), entity.Aliases...)) // strings always encode
		change := entityChange{
			ID: entity.ID, Name: storable(entity.Name), Type: storable(string(entity.Type)), Aliases: string(aliases),
			Mentions: after[entity.ID] - before[entity.ID],
		}
		if _, had := before[entity.ID]; !had {
			change.Pages = 1
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// onNoOtherPage holds for an entity's row if only the page that is changing it has the entity.
const onNoOtherPage = `held.pages = CASE WHEN excluded.pages > 0 THEN 0 ELSE 1 END`

// recount moves the entities' totals from one share of a page to another. An
// entity keeps its name while other pages have it, and a row that would not
// change is not made pending.
func (s *Store) recount(ctx context.Context, tx *sql.Tx, in Collection, before, after share, entities []page.Entity) error {
	changes, err := changesBetween(before, after, entities)
	if err != nil || len(changes) == 0 {
		return err
	}
	// Without a WHERE, SQLite would read ON CONFLICT as part of a join.
	_, err = tx.ExecContext(ctx, `INSERT INTO index_entities AS held
		(entity_id, server, collection, name, type, aliases, pages, mentions, changed_at, version, synced)
		SELECT value ->> 'id', $1, $2, value ->> 'name', value ->> 'type', value ->> 'aliases',
			CAST(value ->> 'pages' AS BIGINT), CAST(value ->> 'mentions' AS BIGINT), $3, 1, 0
		FROM `+s.eachOf("$4")+` WHERE true
		ON CONFLICT (entity_id, server, collection) DO UPDATE SET
			name = CASE WHEN `+onNoOtherPage+` THEN excluded.name ELSE held.name END,
			type = CASE WHEN `+onNoOtherPage+` THEN excluded.type ELSE held.type END,
			aliases = CASE WHEN `+onNoOtherPage+` OR excluded.aliases <> 'null' THEN excluded.aliases ELSE held.aliases END,
			pages = held.pages + excluded.pages, mentions = held.mentions + excluded.mentions,
			changed_at = excluded.changed_at, version = held.version + 1
		WHERE excluded.pages <> 0 OR excluded.mentions <> 0
			OR `+onNoOtherPage+` AND (held.name, held.type, held.aliases) <> (excluded.name, excluded.type, excluded.aliases)`,
		in.Server, in.Name, s.now().UnixMicro(), jsonText{changes})
	return err
}

package store

import "database/sql"

// Through sends the store's statements through another handle on its catalogue, until restore is called.
func (s *Store) Through(db *sql.DB) (restore func()) {
	writer, reader := s.writer, s.reader
	s.writer, s.reader = db, db
	return func() { s.writer, s.reader = writer, reader }
}

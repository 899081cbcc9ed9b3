package search

import (
	"context"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/text/mention"
)

const (
	fillBatch = 200
	// maxIndexedBytes bounds the work for one task. One with more text is read by every search.
	maxIndexedBytes = 512 << 10
	unindexed       = 0 // the one gram of such a task
)

// grams returns the hashes of a folded text's runs of three characters. In Chinese, Japanese and Korean, runs of
// one and two count as well. A text that holds another has all of that one's grams.
func grams(text string) []int32 {
	found := map[int32]bool{}
	for word := range strings.FieldsSeq(text) {
		runes := []rune(word)
		for i, first := range runes {
			for size := 1; size <= 3 && i+size <= len(runes); size++ {
				if size == 3 || mention.Unspaced(first) {
					found[int32(crc32.ChecksumIEEE([]byte(string(runes[i:i+size])))|1)] = true
				}
			}
		}
	}
	return slices.AppendSeq([]int32{}, maps.Keys(found))
}

// Fill indexes every task whose text has changed. Until then a search reads such a task whole, so it is found
// all the same. Any number of servers may call it at once.
func (s *Service) Fill(ctx context.Context) (err error) {
	for behind := true; behind && err == nil; {
		err = s.db.Write(ctx, func(q db.Querier) (err error) {
			behind, err = fill(ctx, q)
			return err
		})
	}
	return err
}

type source struct {
	ID   string  `db:"id"`
	Text *string `db:"text"`
}

func fill(ctx context.Context, q db.Querier) (more bool, err error) {
	if err := q.Exec(ctx, db.AsQueue); err != nil {
		return false, err
	}
	// A write waits for these rows, so a batch is small in bytes too. The text is read after the lock is
	// taken: a write that commits later then voids the row again.
	var ids []string
	err = q.Select(ctx, &ids, `SELECT task_id FROM search_index WHERE grams IS NULL LIMIT $1 FOR UPDATE SKIP LOCKED`, fillBatch)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	sources, more, err := db.SelectPage[source](ctx, q, db.Page{Rows: fillBatch, Bytes: maxIndexedBytes}, `
		SELECT t.id, CASE WHEN octet_length(t.description) + (SELECT coalesce(sum(octet_length(body)), 0) FROM comments WHERE task_id = t.id) <= $2
		    THEN search_fold(concat_ws(' ', t.title, array_to_string(t.labels, ' '), t.description, (SELECT string_agg(body, ' ') FROM comments WHERE task_id = t.id),
		        (SELECT string_agg(key COLLATE "default", ' ') FROM `+queries.ForeignIDs+`))) END AS text
		FROM tasks t WHERE t.id = ANY ($1)`, ids, maxIndexedBytes)
	if err != nil {
		return false, err
	}
	byID := map[string][]int32{}
	for _, each := range sources {
		if byID[each.ID] = []int32{unindexed}; each.Text != nil {
			byID[each.ID] = grams(*each.Text)
		}
	}
	return more || len(ids) == fillBatch, q.Exec(ctx, `
		UPDATE search_index SET grams = translate($2::jsonb ->> task_id, '[]', '{}')::integer[] WHERE task_id = ANY ($1)`,
		slices.Collect(maps.Keys(byID)), db.JSON[map[string][]int32]{V: byID})
}

func (s source) Size() int {
	if s.Text == nil {
		return 0
	}
	return len(*s.Text)
}

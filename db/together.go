package db

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
)

// Statement is an INSERT, UPDATE or DELETE with its arguments. A $ in its text must begin a parameter.
type Statement struct {
	SQL  string
	Args []any
}

// ExecTogether runs some statements in one round trip. None sees what another does, so no two may change the same row.
func (q Querier) ExecTogether(ctx context.Context, statements ...Statement) error {
	if len(statements) == 0 {
		return nil
	}
	var with []string
	var args []any
	for i, s := range statements[1:] {
		with = append(with, "part"+strconv.Itoa(i)+" AS ("+shift(s.SQL, len(args))+")")
		args = append(args, s.Args...)
	}
	query := shift(statements[0].SQL, len(args))
	if len(with) > 0 {
		query = "WITH " + strings.Join(with, ", ") + " " + query
	}
	return q.Exec(ctx, query, append(args, statements[0].Args...)...)
}

type shifting struct {
	sql string
	by  int
}

var (
	parameter  = regexp.MustCompile(`\$\d+`)
	shifted, _ = lru.New[shifting, string](maxPrepared) // fails only for a size below 1
)

// shift adds to the number of each parameter in a statement.
func shift(sql string, by int) string {
	if known, ok := shifted.Get(shifting{sql, by}); ok {
		return known
	}
	result := parameter.ReplaceAllStringFunc(sql, func(name string) string {
		n, _ := strconv.Atoi(name[1:]) // it is all digits
		return "$" + strconv.Itoa(n+by)
	})
	shifted.Add(shifting{sql, by}, result)
	return result
}

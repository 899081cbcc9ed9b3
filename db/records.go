package db

import (
	"bytes"
	"database/sql/driver"
	"encoding/json"
	"reflect"
	"sync"
)

// Records is any number of rows as one argument, so that one prepared statement can store them all. The statement reads them
// with json_populate_recordset(NULL::table, $1) AS r, and takes each column from there as RecordValues says.
type Records[Row any] []Row

// jsonColumn is a JSON of any type.
type jsonColumn interface{ inner() any }

func (j *JSON[T]) inner() any { return &j.V }

// RecordValues returns the SQL for each of a row's Columns, in a record r.
func RecordValues(row reflect.Type) []string {
	names, fields := Columns(row)
	values := make([]string, len(names))
	for i, name := range names {
		values[i] = "r." + name
		if reflect.PointerTo(row.FieldByIndex(fields[i]).Type).Implements(reflect.TypeFor[jsonColumn]()) {
			values[i] = "coalesce(r." + name + ", 'null')" // a record has no value for JSON's null but SQL's
		}
	}
	return values
}

type layout struct {
	names  []string
	fields [][]int
}

var layouts sync.Map // of each type of row

// Value implements driver.Valuer.
func (rows Records[Row]) Value() (driver.Value, error) {
	columns := layoutOf(reflect.TypeFor[Row]())
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	out.WriteByte('[')
	for i := range rows {
		if i > 0 {
			out.WriteByte(',')
		}
		row, separator := reflect.ValueOf(&rows[i]).Elem(), `{"`
		for c, name := range columns.names {
			value := row.FieldByIndex(columns.fields[c]).Addr().Interface()
			if column, ok := value.(jsonColumn); ok {
				value = column.inner()
			}
			if field := reflect.ValueOf(value).Elem(); field.Kind() == reflect.Pointer && field.IsNil() {
				continue // a record takes what is absent for null
			}
			out.WriteString(separator)
			out.WriteString(name)
			out.WriteString(`":`)
			if err := encoder.Encode(value); err != nil {
				return nil, err
			}
			separator = `,"`
		}
		out.WriteByte('}')
	}
	out.WriteByte(']')
	return out.String(), nil
}

func layoutOf(row reflect.Type) layout {
	if known, ok := layouts.Load(row); ok {
		return known.(layout)
	}
	names, fields := Columns(row)
	layouts.Store(row, layout{names, fields})
	return layout{names, fields}
}

package collide

// memo keeps what git has said of some commits, for as long as each look asks for it.
type memo[Key comparable, Value any] struct{ now, before map[Key]Value }

// nextLook forgets what the last look did not ask for.
func (m *memo[Key, Value]) nextLook() { m.now, m.before = map[Key]Value{}, m.now }

// get returns the value for a key, and has find work it out if it is not known. A value that is not found is not kept.
func (m *memo[Key, Value]) get(key Key, find func() (Value, bool)) (value Value, found bool) {
	if value, found = m.now[key]; found {
		return value, true
	}
	if value, found = m.before[key]; !found {
		value, found = find()
	}
	if found {
		m.now[key] = value
	}
	return value, found
}

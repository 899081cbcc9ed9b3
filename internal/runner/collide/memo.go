package collide

// memo keeps what git has said of some commits, for as long as each look asks for it.
type memo[Key comparable, Value any] struct{ now, before map[Key]Value }

// nextLook forgets what the last look did not ask for.
func (m *memo[Key, Value]) nextLook() { m.now, m.before = map[Key]Value{}, m.now }

func (m *memo[Key, Value]) put(key Key, value Value) { m.now[key] = value }

func (m *memo[Key, Value]) get(key Key) (value Value, known bool) {
	if value, known = m.now[key]; known {
		return value, true
	}
	if value, known = m.before[key]; known {
		m.put(key, value)
	}
	return value, known
}

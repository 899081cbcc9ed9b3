package outlook

// entry is a job or a desk, under the key that orders it.
type entry struct {
	key float64
	id  int
}

func (e entry) before(other entry) bool {
	return e.key < other.key || e.key == other.key && e.id < other.id
}

// heap gives the least entry first. A trial spends most of its time here, and container/heap would allocate for each entry.
type heap []entry

func (h *heap) push(e entry) {
	list := append(*h, e)
	i := len(list) - 1
	for ; i > 0 && e.before(list[(i-1)/2]); i = (i - 1) / 2 {
		list[i] = list[(i-1)/2]
	}
	list[i], *h = e, list
}

func (h *heap) pop() entry {
	list := *h
	top, last := list[0], list[len(list)-1]
	list = list[:len(list)-1]
	i := 0
	for child := 1; child < len(list); child = 2*i + 1 {
		if child+1 < len(list) && list[child+1].before(list[child]) {
			child++
		}
		if !list[child].before(last) {
			break
		}
		list[i], i = list[child], child
	}
	if len(list) > 0 {
		list[i] = last
	}
	*h = list
	return top
}

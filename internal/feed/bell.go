package feed

import "strings"

// A bell tells of a change that is in no log, such as a step of a run. It carries nothing: whoever hears it reads the
// database. A ring can be lost between servers, so they must also poll.

// bellPrefix tells a bell's name from a plan's id, in a notification.
const bellPrefix = "bell:"

// Ring wakes those who listen for a bell, here and on the other servers.
func (f *Feed) Ring(bell string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ringHere(bell)
	if !f.db.Pooled() {
		f.unsent[bellPrefix+bell] = struct{}{}
		signal(f.toSend)
	}
}

// Listen returns a channel that has a value whenever the bell has rung since it was last read.
func (f *Feed) Listen(bell string) (rung <-chan struct{}, stop func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	ear := make(chan struct{}, 1)
	if f.ears[bell] == nil {
		f.ears[bell] = map[chan struct{}]struct{}{}
	}
	f.ears[bell][ear] = struct{}{}
	return ear, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if delete(f.ears[bell], ear); len(f.ears[bell]) == 0 {
			delete(f.ears, bell)
		}
	}
}

// heardBell passes on another server's notification, if it is of a bell. The caller holds f.mu.
func (f *Feed) heardBell(subject string) {
	if bell, found := strings.CutPrefix(subject, bellPrefix); found {
		f.ringHere(bell)
	}
}

func (f *Feed) ringHere(bell string) {
	for ear := range f.ears[bell] {
		signal(ear)
	}
}

package imports

import (
	"runtime/debug"
	"sync"
)

// thrift counts the large imports that are under way.
var thrift struct {
	sync.Mutex
	imports, usualPercent int
}

// collectSooner keeps the heap near what is in use, until done is called. By default Go lets it grow to twice
// that, and a file at the limits holds some 250 MB for as long as it is applied.
func collectSooner() (done func()) {
	thrift.Lock()
	defer thrift.Unlock()
	if thrift.imports++; thrift.imports == 1 {
		thrift.usualPercent = debug.SetGCPercent(35)
	}
	return func() {
		thrift.Lock()
		defer thrift.Unlock()
		if thrift.imports--; thrift.imports == 0 {
			debug.SetGCPercent(thrift.usualPercent)
			go debug.FreeOSMemory()
		}
	}
}

//go:build unix

package embedded

import (
	"errors"
	"syscall"
)

// leastRoom is what Postgres needs to go on: two files of its write-ahead log.
const leastRoom = 32 << 20

// DiskIsFull reports whether the data folder's disk has too little room for Postgres to be sure of running.
func (s *Server) DiskIsFull() bool {
	var disk syscall.Statfs_t
	if syscall.Statfs(string(s.folder), &disk) != nil {
		return false
	}
	return float64(disk.Bavail)*float64(disk.Bsize) < leastRoom // each system has other types for these
}

// blameDisk adds to a failure of Postgres that its disk is full, if so. Its log is on that disk, and may not say.
func (s *Server) blameDisk(err error) error {
	if !s.DiskIsFull() {
		return err
	}
	return errors.Join(err, errors.New("the disk of the data folder is full; free some space on it"))
}

package workspace

import (
	"archive/zip"
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestTheLargestFilesLoseTheirLinesAndKeepTheirCounts(t *testing.T) {
	header := func(name string) string {
		return fmt.Sprintf("diff --git a/%s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n", name)
	}
	hunk := func(line string, count int) string {
		return "@@ -1 +1 @@\n-old\n" + strings.Repeat("+"+line+"\n", count)
	}
	leftOut := func(added int) string { return fmt.Sprintf(wire.DiffLeftOutNote+"\n", added, 1) }
	small, middling, wide := hunk("x", 1), hunk("x", 300), hunk(strings.Repeat("+", 10_000), 1)+"+<<<<<<< ours\n"
	whole := header("a") + middling + header("b") + wide + header("c") + small
	for room, want := range map[int]string{
		len(whole): whole,
		2000:       header("a") + middling + header("b") + leftOut(2) + header("c") + small,
		500:        header("a") + leftOut(300) + header("b") + leftOut(2) + header("c") + small,
		170:        header("a") + leftOut(300) + wire.DiffCutNote + "\n",
	} {
		d := diffText{room: room}
		expect.Same(t, d.read(bufio.NewReader(strings.NewReader(whole))), nil)
		expect.Equal(t, fmt.Sprint("in ", room), []any{string(d.bytes()), d.hasMarker}, []any{want, true})
	}
}

func TestAZipLeavesOutTheLargestThatDoNotFit(t *testing.T) {
	noise := make([]byte, 7<<20)
	rand.Read(noise)
	found := entries{hide: func(data []byte) []byte { return data }}
	found.add("new/larger", noise)
	found.add("new/large", noise[:6<<20])
	found.add("new/too large", make([]byte, wire.MaxContentBytes+1))
	found.add("new/zeros", make([]byte, wire.MaxContentBytes))
	found.add("new/small", []byte("a"))
	found.sort()
	archive, err := pack(found.all)
	expect.Same(t, err, nil)
	r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	expect.Same(t, err, nil)
	var names []string
	for _, file := range r.File {
		names = append(names, file.Name)
	}
	expect.Equal(t, "entries", names, []string{"new/small", "new/large", "new/zeros"})
}

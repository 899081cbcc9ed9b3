package changes

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestPatchesAreReadOnceAndKeptWithinTheirBytes(t *testing.T) {
	const megabyte = 1 << 20
	c, read := newCache(5*megabyte), ""
	for _, key := range "abab" + "cb" + "a" + "HHa" {
		_, err := c.get(string(key), func() (*patch.Patch, int, error) {
			if read += string(key); key == 'H' {
				return patch.Read("", nil), 6 * megabyte, nil
			}
			return patch.Read("", nil), 2 * megabyte, nil
		})
		expect.Same(t, err, nil)
	}
	expect.Same(t, read, "ab"+"c"+"a"+"HHa")
}

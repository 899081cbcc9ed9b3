package textfile

import "testing"

func TestEachEncodingReadsTheSame(t *testing.T) {
	for _, saved := range []string{"aé", "\xef\xbb\xbfaé", "a\xe9", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9", "a\x00\xe9\x00"} {
		if text, err := Decode([]byte(saved)); text != "aé" || err != nil {
			t.Errorf("%q: got %q, %v", saved, text, err)
		}
	}
	for saved, want := range map[string]string{"é ü \xe9": "é ü é", "\xef\xbb\xbf\xe9\xfc": "éü", "\xc9\x94 \xe9\xfc": "É” éü"} {
		if text, err := Decode([]byte(saved)); text != want || err != nil {
			t.Errorf("mixed, %q: got %q, %v", saved, text, err)
		}
	}
	if _, err := Decode([]byte("PK\x03\x04\x00\x00")); err == nil {
		t.Error("a zip file was read as text")
	}
}

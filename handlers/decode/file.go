package decode

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"

	"github.com/planboard-dev/planboard/internal/fault"
)

// maxAroundFile bounds what an object may hold besides its file.
const maxAroundFile = 1 << 20

// WithFile is JSON for an object that has a file in base64 in one field. The file is written to content as it arrives,
// and that field of dest stays empty. Errors of body must be faults.
func WithFile(body io.Reader, dest any, field string, content io.Writer) error {
	s := splitter{in: bufio.NewReader(body), field: field, content: content}
	for {
		c, err := s.in.ReadByte()
		if err == nil {
			err = s.take(c)
		}
		if err == io.EOF { //nolint:errorlint // a fault may wrap the EOF of another connection
			return JSON(s.rest, dest)
		}
		if err != nil {
			return err
		}
	}
}

// splitter parts an object's file from the rest of it. It follows only enough of the syntax for that: JSON checks the rest.
type splitter struct {
	in      *bufio.Reader
	field   string
	content io.Writer

	rest       []byte
	depth      int
	lastString string
	afterColon bool
	hadFile    bool
}

// take handles a byte that stands outside any string.
func (s *splitter) take(c byte) error {
	if err := s.keep(c); err != nil {
		return err
	}
	isValue := s.afterColon
	switch c {
	case ' ', '\t', '\r', '\n':
		return nil
	case '{', '[':
		s.depth++
	case '}', ']':
		s.depth--
	}
	s.afterColon = c == ':'
	switch {
	case c != '"':
		return nil
	case isValue && s.depth == 1 && s.lastString == s.field:
		return s.sendFile()
	default:
		return s.keepString()
	}
}

func (s *splitter) keep(c byte) error {
	if len(s.rest) == maxAroundFile {
		return fault.TooLarge("too_large", "the body has over %d MB besides its %s; send less", maxAroundFile>>20, s.field)
	}
	s.rest = append(s.rest, c)
	return nil
}

// keepString copies a string whose opening quote has been kept.
func (s *splitter) keepString() error {
	start := len(s.rest) - 1
	for escaped := false; ; {
		c, err := s.in.ReadByte()
		if err == nil {
			err = s.keep(c)
		}
		if err != nil {
			return err
		}
		if c == '"' && !escaped {
			s.lastString = ""
			_ = json.Unmarshal(s.rest[start:], &s.lastString) // JSON will refuse it too
			return nil
		}
		escaped = c == '\\' && !escaped
	}
}

// sendFile decodes a string whose opening quote has been kept, and leaves an empty one in its place.
func (s *splitter) sendFile() error {
	if s.hadFile {
		return fault.Invalid(s.field, "invalid_value", "is given more than once; give it once")
	}
	s.hadFile = true
	text := &stringReader{in: s.in}
	_, err := io.Copy(s.content, base64.NewDecoder(base64.StdEncoding, text))
	if _, isFault := errors.AsType[*fault.Error](err); isFault {
		return err
	}
	if _, corrupt := errors.AsType[base64.CorruptInputError](err); corrupt || errors.Is(err, errNotBase64) || text.closed && errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.Invalid(s.field, "invalid_type", "must be a string in base64")
	}
	if text.cutShort {
		return io.EOF
	}
	if err != nil {
		return err
	}
	return s.keep('"')
}

var errNotBase64 = errors.New("a character that base64 does not have in that place")

// stringReader reads a JSON string of ASCII up to its closing quote, and undoes its escapes. Some encoders escape / or +.
type stringReader struct {
	in               *bufio.Reader
	closed, cutShort bool
	// padded means that only more padding may follow. The decoder would miss that between two of its reads.
	padded bool
}

func (r *stringReader) Read(into []byte) (n int, err error) {
	for ; n < len(into) && !r.closed; n++ {
		c, err := r.in.ReadByte()
		switch {
		case err != nil:
		case c == '"':
			r.closed = true
			return n, io.EOF
		case c == '\\':
			c, err = r.unescape()
		case c < ' ':
			err = errNotBase64
		}
		if r.padded = r.padded || c == '='; err == nil && r.padded && c != '=' && c != '\r' && c != '\n' {
			err = errNotBase64
		}
		if err != nil {
			r.cutShort = err == io.EOF //nolint:errorlint // as in WithFile
			return n, err
		}
		into[n] = c
	}
	if r.closed {
		return 0, io.EOF
	}
	return n, nil
}

// unescape reads what follows a backslash.
func (r *stringReader) unescape() (byte, error) {
	escape, err := r.in.Peek(len("n"))
	if err == nil && escape[0] == 'u' {
		escape, err = r.in.Peek(len("u002b"))
	}
	if err != nil {
		return 0, err
	}
	var char string
	if json.Unmarshal([]byte(`"\`+string(escape)+`"`), &char) != nil || len(char) != 1 {
		return 0, errNotBase64
	}
	_, err = r.in.Discard(len(escape))
	return char[0], err
}

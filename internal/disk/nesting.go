package disk

import (
	"errors"
	"fmt"
)

// MaxDepth is how deep a text file may nest. Files that people write stay far below it. Parsers recurse at each
// level, so a file that is nested without bound would stall them, or overflow the stack and end the process.
const MaxDepth = 500

// ErrTooDeep is in the error for a file that nests deeper than [MaxDepth].
var ErrTooDeep = errors.New("nested deeper than the limit")

// TooDeep returns the error for a file that passes [MaxDepth] on the given line.
func TooDeep(name string, line int) error {
	return fmt.Errorf("%s:%d: %w of %d levels", name, line, ErrTooDeep, MaxDepth)
}

// CheckJSONDepth refuses JSON that nests deeper than [MaxDepth]. It does not check the syntax, and allocates nothing,
// so it suits a text of hundreds of megabytes.
func CheckJSONDepth(name string, text []byte) error {
	depth := 0
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++ // The next byte is escaped.
		case inString:
		case c == '[' || c == '{':
			depth++
			if depth > MaxDepth {
				return TooDeep(name, LineAt(text, int64(i+1)))
			}
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		}
	}
	return nil
}

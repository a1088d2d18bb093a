package adopt

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
)

// A string that is all JSON text is written as the value that it encodes, with references in it.

// A marker stands for a segment in JSON text while that is parsed: the segment's number between two of these.
const marker = "\ufdd2"

// documentOf parses a text as JSON with a marker in the place of each segment that has a source. It tells of each
// segment whether it is inside a string. It fails unless the program's own encoder would write exactly this text.
func documentOf(text string, segments []segment) (_ any, quoted []bool, ok bool) {
	if _, isCanonical := program.ParseJSON(text); !isCanonical || strings.Contains(text, marker) {
		return nil, nil, false
	}
	var skeleton strings.Builder
	inString := false
	for i, s := range segments {
		quoted = append(quoted, inString)
		number := marker + strconv.Itoa(i) + marker
		switch {
		case s.source == nil && s.target == nil:
			skeleton.WriteString(s.text)
			unescaped := strings.NewReplacer(`\\`, "", `\"`, "").Replace(s.text)
			inString = inString != (strings.Count(unescaped, `"`)%2 == 1)
		case !s.fitsJSON(inString):
			return nil, nil, false
		case inString:
			skeleton.WriteString(number)
		default:
			skeleton.WriteString(`"` + number + `"`)
		}
	}
	var document any
	if json.Unmarshal([]byte(skeleton.String()), &document) != nil {
		return nil, nil, false
	}
	for node := range prop.Nodes(document) {
		for key := range prop.As[prop.Map](node) {
			if strings.Contains(key, marker) {
				return nil, nil, false
			}
		}
	}
	return document, quoted, true
}

// decoded returns the value of a segment of JSON text, or nil if it is not one value or a piece of one string.
func (s segment) decoded(inString bool) (v any) {
	text := s.text
	if inString {
		text = `"` + text + `"`
	}
	_ = json.Unmarshal([]byte(text), &v) // It stays nil.
	return v
}

func (s segment) fitsJSON(inString bool) bool {
	v := s.decoded(inString)
	text, isScalar := scalarText(v)
	switch {
	case !isScalar || s.target == nil:
		return isScalar
	case inString && s.escapes == 0 && s.source != nil && s.source.MayHoldAnyText():
		return false // A template of JSON inserts the value as it is, and the program's encoder would escape it.
	case inString:
		return spells(s.target.value, configuration.Part{Text: text, Escapes: s.escapes - 1})
	}
	return v == s.target.value
}

// documentFiller puts an expression in the place of each marker in what [documentOf] has parsed.
type documentFiller struct {
	*Adoption
	segments []segment
	quoted   []bool
}

func (d documentFiller) fill(v program.Value, at location) program.Value {
	switch v := v.(type) {
	case program.List:
		for i, item := range v {
			v[i] = d.fill(item, at)
		}
	case program.Map:
		for i, entry := range v {
			entryAt := at
			entryAt.words = append(slices.Clip(at.words), entry.Key)
			v[i].Value = d.fill(entry.Value, entryAt)
		}
	case string:
		return d.fillString(v, at)
	case float64:
		if at.secret {
			return d.ownKey(v, configuration.Origin{}, at)
		}
	}
	return v
}

func (d documentFiller) fillString(text string, at location) program.Value {
	var own []segment
	for n, piece := range strings.Split(text, marker) {
		if n%2 == 0 {
			if piece != "" || text == "" {
				own = append(own, segment{text: piece})
			}
			continue
		}
		i, _ := strconv.Atoi(piece)
		s := d.segments[i]
		value := s.decoded(d.quoted[i])
		switch {
		case d.quoted[i]:
			s.text, s.escapes = value.(string), max(s.escapes-1, 0)
			own = append(own, s)
		case s.target != nil:
			return d.use(*s.target, at)
		case s.source.Varies() || at.secret:
			return d.computedKey(value, s.source, at)
		default:
			return value
		}
	}
	// In a secret, a string that is all fixed may be a password, even one of punctuation alone.
	if at.secret && text != "" && !strings.Contains(text, marker) {
		return d.ownKey(text, configuration.Origin{}, at)
	}
	return d.template(own, !at.secret || holdsSecretReference(own), at)
}

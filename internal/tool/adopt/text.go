package adopt

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
)

// segment is a piece of a string, and what is known of where it came from.
type segment struct {
	text   string                // as the string has it
	source *configuration.Source // nil if the files name none
	target *target               // nil if the program cannot refer to it
}

// text returns what the program writes for a string.
func (a *Adoption) text(text string, at location) program.Value {
	origin := at.written.Origin()
	parts, isExact := at.written.Explain(text)
	if text == "" && (at.secret || !isExact || !origin.Varies()) {
		return text
	}
	if origin.HashesFile {
		a.flag(at, "holds a file's hash as a fixed value; change it with the file, or no update sees the new content")
	}
	if decoded, of := decodeBase64(parts); of != nil && origin.Varies() {
		at.written = of
		return program.Base64{Text: a.text(decoded, at)}
	}
	// What the files spell out is never taken for a reference. What they leave open may be one.
	segments := a.segments(parts, !isExact, at)
	for i, s := range segments {
		if s.isSecretReference() && !at.secret { // A plain input must not become secret.
			segments[i].target = nil
		}
		if s.target != nil && a.wouldExpose(*s.target, at) {
			segments[i].target = nil
		}
	}

	refers := slices.ContainsFunc(segments, func(s segment) bool { return s.target != nil })
	if at.secret && !canSpellSecret(segments, at) || !isExact && !refers && origin.Varies() {
		a.flagHeldIDs(text, origin, at)
		return a.ownKey(text, origin, at)
	}
	if !isExact {
		a.flagLostVariables(origin, parts, at)
	}
	// The text around a secret from elsewhere, such as postgres://app:${password}@db, is in the .tf files for all to
	// read. Any other text in a secret may be the secret itself.
	showsText := !at.secret || isExact && slices.ContainsFunc(segments, segment.isSecretReference)
	if document, quoted, isDocument := documentOf(text, segments); isDocument && showsText {
		return program.JSON{Value: a.document(document, segments, quoted, at)}
	}
	return a.template(segments, showsText, at)
}

// decodeBase64 returns the text that base64encode was given, and what the files say of it, if that function has
// made all of a string. A launch template's user data is mostly such a text, with references in it.
func decodeBase64(parts []configuration.Part) (string, *configuration.Value) {
	if len(parts) != 1 || parts[0].Source == nil {
		return "", nil
	}
	decoded, _ := base64.StdEncoding.DecodeString(parts[0].Text) // After a mistake it does not encode to the same.
	if !utf8.Valid(decoded) || base64.StdEncoding.EncodeToString(decoded) != parts[0].Text {
		return "", nil
	}
	return string(decoded), parts[0].Source.Base64Of
}

func (s segment) isSecretReference() bool { return s.target != nil && s.target.secret }

// canSpellSecret reports whether a secret string is worth more than one config key, and would stay secret.
func canSpellSecret(segments []segment, at location) bool {
	refersToResource := slices.ContainsFunc(segments, func(s segment) bool {
		return s.target != nil && s.target.resource != nil
	})
	hidesText := slices.ContainsFunc(segments, func(s segment) bool {
		return s.target == nil && hasWord(s.text)
	})
	refersToSecret := slices.ContainsFunc(segments, segment.isSecretReference)
	return refersToSecret || refersToResource && (at.secretBySchema || hidesText)
}

// segments finds the target of each part. If it may guess, it also looks for other resources' ids between them.
func (a *Adoption) segments(parts []configuration.Part, mayGuess bool, at location) (segments []segment) {
	for _, part := range parts {
		switch {
		case part.Source != nil && part.Source.IsUnexplained() && !at.secret:
			segments = append(segments, a.guess(part.Text, at)...)
		case part.Source != nil:
			s := segment{text: part.Text, source: part.Source}
			if from, found := a.follow(part.Source, at); found && spells(from.value, part.Text) {
				s.target = &from
			} else if len(part.Source.Resources) > 0 || a.isComputedID(part, at) {
				s.target = a.guessTarget(part.Text, at) // A data source may have looked up an adopted resource.
			}
			segments = append(segments, s)
		case mayGuess:
			segments = append(segments, a.guess(part.Text, at)...)
		default:
			segments = append(segments, segment{text: part.Text})
		}
	}
	return segments
}

// isComputedID reports whether a data source or a function has given a resource's id, and not merely one of its
// outputs, such as the account that owns it.
func (a *Adoption) isComputedID(part configuration.Part, at location) bool {
	if part.Source.Kind != configuration.Computed {
		return false
	}
	_, isID := a.identities.heldIn(part.Text, at.resource)
	return isID
}

func (a *Adoption) guess(text string, at location) (segments []segment) {
	for _, p := range a.identities.split(text) {
		guessed := a.guessTarget(p.text, at)
		if last := len(segments) - 1; guessed == nil && last >= 0 && segments[last].target == nil {
			segments[last].text += p.text
		} else {
			segments = append(segments, segment{text: p.text, target: guessed})
		}
	}
	return segments
}

// guessTarget returns the output of one of a resource's dependencies that has just this text, or nil.
func (a *Adoption) guessTarget(text string, at location) *target {
	if at.resource == nil {
		return nil
	}
	input, _ := at.path[len(at.path)-1].(string)
	from, found := a.identities.origin(at.resource, text, input)
	if !found || !at.mayReferTo(from.resource) {
		return nil
	}
	return &target{value: text, secret: from.secret, resource: from.resource, path: prop.Path{from.property}}
}

// spells reports whether every language writes a value as this text, either as it is or inside a JSON string.
func spells(value any, text string) bool {
	if number, isNumber := value.(float64); isNumber && (number != math.Trunc(number) || math.Abs(number) >= 1<<53) {
		return false
	}
	plain, isScalar := scalarText(value)
	return isScalar && (plain == text || escapeJSON(plain) == text)
}

func escapeJSON(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted[1 : len(quoted)-1])
}

// template joins segments. Text that may not be shown goes into secret config keys.
func (a *Adoption) template(segments []segment, showsText bool, at location) program.Value {
	var template program.Template
	isString := true // The last part is a string, and needs no conversion if it is the only one.
	for i, s := range segments {
		partAt := at
		if len(segments) > 1 {
			partAt.words = append(slices.Clip(at.words), "part", strconv.Itoa(i+1))
		}
		var part program.Value
		part, isString = a.segmentValue(s, showsText, partAt)
		text, isText := part.(string)
		if last := len(template) - 1; isText && last >= 0 {
			if before, followsText := template[last].(string); followsText {
				template[last] = before + text
				continue
			}
		}
		template = append(template, part)
	}
	if len(template) == 1 && isString {
		return template[0]
	}
	return template
}

func (a *Adoption) segmentValue(s segment, showsText bool, at location) (_ program.Value, isString bool) {
	// A variable that is not sensitive would be stored in the clear, though it is part of a secret.
	if s.target != nil && (showsText || s.target.secret || s.target.resource != nil) {
		// A template cannot escape a value, as JSON text may have done.
		if text, _ := scalarText(s.target.value); text == s.text {
			_, isString = s.target.value.(string)
			return a.use(*s.target, at), isString
		}
	}
	var origin configuration.Origin
	if s.source != nil {
		origin = s.source.Origin
		if s.source.IsFolder {
			a.flag(at, "is a path from Terraform's folder; copy the file into the project, under the same path")
		}
	}
	a.flagHeldIDs(s.text, origin, at)
	switch {
	case s.source != nil && (at.secret || origin.Varies()):
		return a.computedKey(s.text, s.source, at), true
	case !showsText && hasWord(s.text):
		return a.ownKey(s.text, origin, at), true
	}
	return s.text, true
}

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
	case inString:
		want, _ := scalarText(s.target.value)
		return text == want
	}
	return v == s.target.value
}

// document returns a part of what [documentOf] has parsed, with an expression in the place of each marker.
func (a *Adoption) document(v any, segments []segment, quoted []bool, at location) program.Value {
	var fill func(v program.Value) program.Value
	fill = func(v program.Value) program.Value {
		switch v := v.(type) {
		case program.List:
			for i, item := range v {
				v[i] = fill(item)
			}
		case program.Map:
			for i, entry := range v {
				v[i].Value = fill(entry.Value)
			}
		case string:
			return a.documentString(v, segments, quoted, at)
		}
		return v
	}
	return fill(program.Literal(v))
}

func (a *Adoption) documentString(text string, segments []segment, quoted []bool, at location) program.Value {
	var own []segment
	for n, piece := range strings.Split(text, marker) {
		if n%2 == 0 {
			if piece != "" || text == "" {
				own = append(own, segment{text: piece})
			}
			continue
		}
		i, _ := strconv.Atoi(piece)
		s := segments[i]
		value := s.decoded(quoted[i])
		switch {
		case quoted[i]:
			s.text = value.(string)
			own = append(own, s)
		case s.target != nil:
			return a.use(*s.target, at)
		case s.source.Varies() || at.secret:
			return a.computedKey(value, s.source, at)
		default:
			return value
		}
	}
	return a.template(own, true, at)
}

// flagLostVariables names the variables that a string depends on, but that were not recognized in it.
func (a *Adoption) flagLostVariables(origin configuration.Origin, parts []configuration.Part, at location) {
	found := configuration.OriginOf(parts).Variables
	isFound := func(name string) bool { return slices.Contains(found, name) }
	lost := slices.DeleteFunc(slices.Clone(origin.Variables), isFound)
	if len(lost) > 0 {
		a.flag(at, fmt.Sprintf("depends on %s in a way that the program does not follow", strings.Join(lost, " and ")))
	}
}

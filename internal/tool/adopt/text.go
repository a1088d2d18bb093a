package adopt

import (
	"encoding/base64"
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
	// escapes counts the JSON strings that it is in, as [configuration.Part] does.
	escapes int
	// quoted is set if the segment is a JSON string with its quotes. It holds the segments of that string's value.
	quoted []segment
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

	showsText, showsShape := !at.secret, !at.secret
	if at.secret && isExact {
		showsText, showsShape = a.publicParts(segments, at)
	}
	document, quoted, isDocument := documentOf(text, segments)
	isDocument = isDocument && showsShape && (!at.secret || a.spellsKeys(document))

	refers := slices.ContainsFunc(segments, func(s segment) bool { return s.target != nil })
	if at.secret && !isDocument && !canSpellSecret(segments, at) || !isExact && !refers && origin.Varies() {
		a.flagHeldIDs(text, origin, at)
		return a.ownKey(text, origin, at)
	}
	if !isExact {
		a.flagLostSources(origin, segments, at)
	}
	if isDocument {
		filler := documentFiller{Adoption: a, segments: segments, quoted: quoted}
		return program.JSON{Value: filler.fill(program.Literal(document), at)}
	}
	if at.secret && showsText {
		segments = withWholeValuesApart(text, segments)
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
	refersToSecret := holdsSecretReference(segments)
	// A variable that is all of the text gets one key in any case, and that is named for the variable.
	isVariable := len(segments) == 1 && segments[0].source != nil && segments[0].source.Kind == configuration.Input
	return refersToSecret || (refersToResource || isVariable) && (at.secretBySchema || hidesText)
}

// segments finds the target of each part. If it may guess, it also looks for other resources' ids between them.
func (a *Adoption) segments(parts []configuration.Part, mayGuess bool, at location) (segments []segment) {
	for _, part := range parts {
		switch {
		case part.Source != nil && part.Source.IsUnexplained() && !at.secret:
			segments = append(segments, a.guess(part.Text, at)...)
		case part.Source != nil:
			s := segment{text: part.Text, source: part.Source, escapes: part.Escapes}
			if from, found := a.follow(part.Source, at); found && spells(from.value, part) {
				s.target = &from
			} else if len(part.Source.Resources) > 0 || a.isComputedID(part, at) {
				s.target = a.guessResult(part, at)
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

// guessResult returns the output that has the same text as what a data source or a function has given, or nil.
// A data source may have looked up an adopted resource. A function may only happen to leave this value as it is.
func (a *Adoption) guessResult(part configuration.Part, at location) *target {
	from := a.guessTarget(part.Text, at)
	if from != nil && part.Source.Kind == configuration.Computed && part.Source.DataName == "" {
		a.flag(at, fmt.Sprintf("refers to the %s of %s, which is what a function gives now; "+
			"the program leaves that function out", from.path, from.resource.address))
	}
	return from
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
	// The files use this password in a way that is not known, and the next one may need escaping, as in a URL.
	if from.secret && slices.Contains(at.written.Origin().Resources, from.address) {
		return nil
	}
	return &target{value: text, secret: from.secret, resource: from.resource, path: prop.Path{from.property}}
}

// spells reports whether every language writes a value as this part, either as it is or inside JSON strings.
func spells(value any, part configuration.Part) bool {
	if number, isNumber := value.(float64); isNumber && (number != math.Trunc(number) || math.Abs(number) >= 1<<53) {
		return false
	}
	plain, isScalar := scalarText(value)
	if !isScalar || plain == part.Text {
		return isScalar
	}
	for range max(part.Escapes, 1) {
		plain = configuration.EscapeJSON(plain)
	}
	return plain == part.Text
}

// template joins segments. Text that may not be shown goes into secret config keys.
func (a *Adoption) template(segments []segment, showsText bool, at location) program.Value {
	segments = withQuotedStrings(segments)
	if at.secret && showsText {
		segments = a.withDoubtsApart(segments)
	}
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
	if s.quoted != nil {
		return program.JSON{Value: a.template(s.quoted, showsText, at)}, true
	}
	if s.target != nil {
		// What is still escaped here is in a string that the program cannot write as JSON.
		if text, _ := scalarText(s.target.value); text == s.text && !s.needsEscaping() {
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
		if s.needsEscaping() { // The key holds escaped text, so no other use of the value may share it.
			return a.ownKey(s.text, origin, at), true
		}
		return a.computedKey(s.text, s.source, at), true
	case !showsText && hasWord(s.text):
		return a.ownKey(s.text, origin, at), true
	}
	return s.text, true
}

// flagLostSources names the variables and resources that a string depends on, but that were not recognized in it.
func (a *Adoption) flagLostSources(origin configuration.Origin, segments []segment, at location) {
	var found []string
	for _, s := range segments {
		if s.source != nil {
			found = slices.Concat(found, s.source.Variables, s.source.Resources)
		}
		if s.target != nil && s.target.resource != nil {
			found = append(found, s.target.resource.address)
		}
	}
	// A variable may be recognized in one place, and be lost in a function's result in another.
	unknown := at.written.UnknownOrigin()
	isFound := func(name string) bool {
		return slices.Contains(found, name) && !slices.Contains(unknown.Variables, name) &&
			!slices.Contains(unknown.Resources, name)
	}
	lost := slices.DeleteFunc(slices.Concat(origin.Variables, origin.Resources), isFound)
	if len(lost) > 0 {
		names := strings.Join(limited(lost), " and ")
		a.flag(at, fmt.Sprintf("depends on %s in a way that the program does not follow", names))
	}
}

package configuration

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Kind is a kind of [Source].
type Kind int

// The kinds.
const (
	// Attribute is an attribute of a managed resource, or a part of one.
	Attribute Kind = iota
	// Input is a variable of the root module or a part of one, or the name of the workspace.
	Input
	// Computed is what a function, an operator or a data source has given, or what a variable has chosen.
	Computed
)

// Source is where a string, a number or a bool came from.
type Source struct {
	Kind Kind
	// Value is a string, a json.Number or a bool. It is nil if only the state can tell the value, as for the result
	// of a function that this package does not have.
	Value tf.JSON
	// Origin is what the value depends on. For an attribute or an input, that is the source itself.
	Origin

	Address  string    // of an attribute's resource instance
	Variable *Variable // of an input
	Path     tf.Path   // into the resource, the variable or the data source
	DataName string    // of the data source that has read a computed value, such as "current"
	// Query is the same for the data sources that ask one provider the same question, in whichever module.
	Query string
	// Base64Of is the argument of base64encode, if that has computed the value.
	Base64Of *Value
	// IsFolder marks path.module and the like, which lead from the root module's folder and from nowhere else.
	IsFolder bool
}

// Origin lists the variables and the resources that a value depends on.
type Origin struct {
	Variables []string // such as var.region and terraform.workspace
	Resources []string // addresses of instances
	// DataSources holds the addresses of those whose answer may be another in another account or region.
	// A function whose result is another each time counts as one, under a name such as timestamp().
	DataSources []string
	Sensitive   bool // The configuration says so of a part. A provider's schema may say so of more.
	HashesFile  bool // A part is the result of a function such as filemd5.
	// A file's text keeps a label even if it depends on nothing: it is no text of the .tf files, and may be a secret.
	readsFile bool
	// So does a data source's answer, which may be one although neither the files nor the state say so.
	readsData bool
}

// Varies reports whether the value may be another in another workspace.
func (o Origin) Varies() bool { return len(o.Variables)+len(o.Resources)+len(o.DataSources) > 0 }

// Settings returns the names of the variables and the data sources, whose values go into a stack's config.
func (o Origin) Settings() []string { return slices.Concat(o.Variables, o.DataSources) }

func (o Origin) onlySettings() Origin {
	return Origin{Variables: o.Variables, DataSources: o.DataSources}
}

// IsRead reports whether a part of the value comes from a file or a data source.
func (o Origin) IsRead() bool { return o.readsFile || o.readsData }

// overlaps reports whether two values have a variable or a resource in common.
func (o Origin) overlaps(other Origin) bool {
	names := slices.Concat(other.Variables, other.Resources)
	return slices.ContainsFunc(slices.Concat(o.Variables, o.Resources), func(name string) bool {
		return slices.Contains(names, name)
	})
}

// includes reports whether a value depends on all that another does, and is no less sensitive.
func (o Origin) includes(other Origin) bool {
	joined := joinOrigins(o, other)
	return joined.Sensitive == o.Sensitive &&
		len(joined.Variables) == len(o.Variables) && len(joined.Resources) == len(o.Resources)
}

// IsUnexplained reports whether the files tell neither the value nor anything that it depends on.
func (s *Source) IsUnexplained() bool { return s.Value == nil && !s.Varies() }

var identifierName = regexp.MustCompile(`(^|_)(id|arn)s?$`)

// MayHoldAnyText reports whether the value may have quotes, line ends or the like in another workspace. If it may not,
// escaping and indenting always make the same of it.
func (s *Source) MayHoldAnyText() bool { return (s.Varies() || s.Sensitive) && !s.isSimpleWord() }

// isSimpleWord reports whether the value is a number, a bool, or an attribute that is an id or an ARN.
func (s *Source) isSimpleWord() bool {
	if _, isString := s.Value.(string); !isString {
		return s.Value != nil
	}
	if s.Sensitive || s.Kind != Attribute && s.DataName == "" {
		return false
	}
	for _, step := range slices.Backward(s.Path) {
		if name, isName := step.(string); isName {
			return identifierName.MatchString(name)
		}
	}
	return false
}

// Text returns the value as a template would insert it.
func (s *Source) Text() string {
	if s.Value == nil {
		return ""
	}
	return fmt.Sprint(s.Value)
}

func joinOrigins(origins ...Origin) (joined Origin) {
	for _, o := range origins {
		joined.Variables = append(joined.Variables, o.Variables...)
		joined.Resources = append(joined.Resources, o.Resources...)
		joined.DataSources = append(joined.DataSources, o.DataSources...)
		joined.Sensitive = joined.Sensitive || o.Sensitive
		joined.HashesFile = joined.HashesFile || o.HashesFile
		joined.readsFile = joined.readsFile || o.readsFile
		joined.readsData = joined.readsData || o.readsData
	}
	for _, names := range []*[]string{&joined.Variables, &joined.Resources, &joined.DataSources} {
		slices.Sort(*names)
		*names = slices.Compact(*names)
	}
	return joined
}

// Part is a piece of a text. Its source is nil if the files spell it out.
type Part struct {
	// Text is as the whole text has it. It differs from the source's if it has been escaped for JSON, for example.
	Text   string
	Source *Source
	// Escapes counts the JSON strings that the part is in, each inside the next. It may be more than zero although
	// this value had nothing to escape, since another value might.
	Escapes int
}

// OriginOf returns what some parts depend on.
func OriginOf(parts []Part) Origin {
	var origins []Origin
	for _, part := range parts {
		if part.Source != nil {
			origins = append(origins, part.Source.Origin)
		}
	}
	return joinOrigins(origins...)
}

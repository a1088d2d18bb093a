package configuration

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// isDeclaredSensitive reports whether the block of a variable or an output says `sensitive = true`.
func isDeclaredSensitive(block *hclsyntax.Block) bool {
	attribute := block.Body.Attributes["sensitive"]
	if attribute == nil {
		return false
	}
	flag, _ := attribute.Expr.Value(nil)
	return conform(flag, cty.Bool).RawEquals(cty.True)
}

// asSensitive returns a value as it comes out of the function sensitive, or of a module's sensitive variable or output.
// Its references stay as they are, and all that the files spell out in it is a secret from here on.
func (s *scope) asSensitive(v cty.Value) cty.Value {
	secret := func(value tf.JSON) cty.Value {
		return s.labels.label(Source{Kind: Computed, Value: value, Origin: Origin{Sensitive: true}})
	}
	return mapScalars(v, nil, func(scalar cty.Value, _ tf.Path) cty.Value {
		switch {
		case !scalar.IsKnown() || scalar.RawEquals(cty.StringVal("")):
			return scalar
		case !isLabelled(scalar):
			return secret(toJSON(scalar))
		}
		_, from := s.labels.plain(scalar)
		isInConfig := func(source *Source) bool { return source.Kind != Attribute }
		marked := s.labels.markSensitive(scalar.AsString(), isInConfig)
		return cty.StringVal(s.labels.replaceFixed(marked, func(text string) string {
			// A label on the text around a secret would hide its quotes, which tell a program where to escape.
			if from.Sensitive || strings.Contains(text, `"`) {
				s.config.withdraw(text)
				return text
			}
			return secret(text).AsString()
		}))
	})
}

// replaceFixed passes each stretch of a text that is outside its labels through f.
func (l *labels) replaceFixed(text string, f func(string) string) string {
	var replaced strings.Builder
	end := 0
	for _, match := range append(labelPattern.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if match[0] > end {
			replaced.WriteString(f(text[end:match[0]]))
		}
		replaced.WriteString(text[match[0]:match[1]])
		end = match[1]
	}
	return replaced.String()
}

// markSensitive returns a text in which those sources are sensitive that a function picks.
func (l *labels) markSensitive(text string, picks func(*Source) bool) string {
	return labelPattern.ReplaceAllStringFunc(text, func(label string) string {
		part := l.parts(label)[0]
		if part.Source == nil || part.Source.Sensitive || !picks(part.Source) {
			return label
		}
		source := *part.Source
		source.Sensitive = true
		return l.labelPart(Part{Text: part.Text, Source: &source, Escapes: part.Escapes})
	})
}

// SensitiveValues returns the values of the root module's sensitive variables.
func (c *Configuration) SensitiveValues() (values []tf.JSON) {
	for _, name := range c.Variables() {
		if v := c.variables[name]; v.Sensitive {
			values = append(values, v.Value)
		}
	}
	return values
}

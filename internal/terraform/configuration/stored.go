package configuration

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// resourceValue returns the value of a resource or a data source, such as shop_cart.main, from the state.
func (s *scope) resourceValue(name string) cty.Value {
	return s.once(name, func() cty.Value {
		block := s.module.resources[name]
		if block == nil {
			return s.labels.opaque(Origin{})
		}
		if block.Body.Attributes["for_each"] != nil {
			s.repetition(block) // That notes what the keys are made of.
		}
		var instances []statefile.Instance
		var keys []string
		if stored := s.config.stored[s.qualified(name)]; stored != nil {
			for _, instance := range stored.Instances {
				if instance.Deposed == "" {
					instances, keys = append(instances, instance), append(keys, instance.Key)
				}
			}
		}
		return collect(block, keys, func(i int) cty.Value {
			if block.Type == "data" || instances[i].Provider.IsBuiltIn() {
				return s.readValue(block, instances[i])
			}
			return s.managedValue(instances[i])
		})
	})
}

func (s *scope) managedValue(instance statefile.Instance) cty.Value {
	origin := Origin{Resources: []string{instance.Address}}
	return mapScalars(s.storedValue(instance), nil, func(scalar cty.Value, path tf.Path) cty.Value {
		if scalar.RawEquals(cty.StringVal("")) { // Many providers store that for an attribute that has no value.
			return scalar
		}
		origin.Sensitive = isSensitive(instance, path)
		source := Source{Kind: Attribute, Value: toJSON(scalar), Origin: origin, Address: instance.Address, Path: path}
		return s.labels.label(source)
	})
}

// readValue returns the value of a data source, or of a resource that Terraform itself serves. Neither is adopted,
// so a value that it only passes on keeps the label of its argument, and so does a value in a document that it writes.
func (s *scope) readValue(block *hclsyntax.Block, instance statefile.Instance) cty.Value {
	arguments := s.dataArguments(block, instance)
	known := documentRecipes(arguments, instance.Stored.State)
	fromArguments := arguments.Origin()
	// What decides a provider's settings is no part of each answer.
	var knownToProvider map[string]string
	s.labels.decisionsIn(func() { knownToProvider = s.providerRecipes(instance.Provider) })
	asked, isKnown := arguments.Plain()
	if !isKnown {
		asked = instance.Address
	}
	query := fmt.Sprint(instance.Provider, block.Labels[0], asked, fromArguments)
	repeated := s.repeatedAttributes(block.Labels[0], instance, fromArguments)

	return mapScalars(s.storedValue(instance), nil, func(scalar cty.Value, path tf.Path) cty.Value {
		source := Source{Kind: Computed, Value: toJSON(scalar), Path: path, DataName: block.Labels[1], Query: query}
		text, isSecret := source.Text(), isSensitive(instance, path)
		source.Origin = fromArguments
		switch recipe, isArgument := known.byText[text]; {
		case text == "":
			return scalar
		case repeated[fmt.Sprint(path)] != "":
			return cty.StringVal(repeated[fmt.Sprint(path)])
		case isArgument && isText(scalar) && !isSecret:
			return cty.StringVal(recipe)
		case IsDistinctive(text) && knownToProvider[text] != "" && !isSecret: // such as the region
			return cty.StringVal(knownToProvider[text])
		case !isDocument(text) && strings.ContainsAny(text, "0123456789"):
			// The ids of accounts, zones and images have digits. A constant such as the partition "aws" has none.
			source.Origin = joinOrigins(fromArguments, Origin{DataSources: []string{instance.Address}})
		case isDocument(text) && !isSecret:
			// A secret that is not found in the document may be anywhere in it, so all of that is secret.
			labelled := known.inDocument(text)
			if lost := s.labels.lostIn(labelled, arguments); labelled != text && !lost.Sensitive {
				s.labels.decide(lost)
				labelled, hasAnswers := known.withAnswers(labelled, instance.Stored.State)
				if !hasAnswers {
					s.config.structure.addDocumentKeys(text)
				}
				return cty.StringVal(labelled)
			}
		}
		source.Sensitive = source.Sensitive || isSecret
		source.readsData = true
		return s.labels.label(source)
	})
}

// dataArguments returns what a data source's block sets. Only a provider's schema says which answers of other data
// sources are secret, and a state shows that only where they are used. So one is sensitive if its place here is.
func (s *scope) dataArguments(block *hclsyntax.Block, instance statefile.Instance) *Value {
	isAnswer := func(source *Source) bool { return source.readsData }
	arguments := s.body(s.instanceContext(block, instance.Key), block.Body, metaArguments...)
	return s.labels.export(mapScalars(arguments, nil, func(scalar cty.Value, path tf.Path) cty.Value {
		if isLabelled(scalar) && isSensitive(instance, path) {
			return cty.StringVal(s.labels.markSensitive(scalar.AsString(), isAnswer))
		}
		return scalar
	}))
}

// providerRecipes returns how a provider's block makes each of its settings that come from a variable, by their text.
func (s *scope) providerRecipes(provider statefile.Provider) map[string]string {
	recipes := map[string]string{}
	for _, setting := range s.config.Provider(provider).fields() {
		if setting.isScalar() && setting.scalar != nil && len(setting.Origin().Variables) > 0 {
			recipes[scalarText(setting.scalar)] = setting.text
		}
	}
	return recipes
}

func (s *scope) storedValue(instance statefile.Instance) cty.Value {
	attributes := tf.JSONObject{}
	stored, _ := instance.Stored.State.(tf.JSONObject)
	for name, value := range stored {
		attributes[name] = withoutType(value)
	}
	return s.labels.plainKeys(fromJSON(attributes))
}

// withoutType unwraps an attribute of dynamic type, which a state holds as {"type": "string", "value": "a"}.
func withoutType(attribute tf.JSON) tf.JSON {
	object, _ := attribute.(tf.JSONObject)
	value, hasValue := object["value"]
	name, _ := object["type"].(string)
	isPrimitive := name == "string" || name == "number" || name == "bool"
	_, isComposite := object["type"].([]tf.JSON)
	if len(object) == 2 && hasValue && (isComposite || isPrimitive) {
		return value
	}
	return attribute
}

func isSensitive(instance statefile.Instance, path tf.Path) bool {
	return slices.ContainsFunc(instance.Sensitive, func(sensitive tf.Path) bool {
		return len(sensitive) <= len(path) && slices.Equal(sensitive, path[:len(sensitive)])
	})
}

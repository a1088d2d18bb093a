package derive

import (
	"cmp"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
)

// deriveConfig adds the rules for the provider's config, and declares the published keys that upstream lacks.
func (d *deriver) deriveConfig() error {
	provider, config := schemafile.Provider(d.Published), d.Published.Config
	token := "pulumi:providers:" + d.file.Name
	published := object{
		inputs:  propertyList{token, provider.InputProperties, provider.RequiredInputs},
		outputs: propertyList{token, config.Variables, config.Required},
	}
	w, err := d.configWalk()
	if err != nil {
		return err
	}
	for _, name := range d.pair(w.member.Object, published, w.writtenNames("")).unclaimed {
		key := mapping.Snake(name)
		if w.member.Object.ByAttr(key) != nil {
			continue
		}
		d.file.ExtraConfig[key] = &mapping.FieldRule{}
		if variable := published.property(name); variable.Type != "string" {
			d.file.ExtraConfig[key].Type = d.typeOf(variable.TypeSpec)
		}
		d.notes.add(extraConfig, "extraConfig."+key)
	}

	w, err = d.configWalk() // The extra keys are fields now.
	if err != nil {
		return err
	}
	rules, err := w.run(published, "")
	for path, rule := range rules {
		if extra := d.file.ExtraConfig[path]; extra != nil {
			rule.Type = cmp.Or(rule.Type, extra.Type)
			d.file.ExtraConfig[path] = rule
		} else {
			d.file.Config[path] = rule
		}
	}
	return err
}

func (d *deriver) configWalk() (*walk, error) {
	p, err := d.mapped()
	if err != nil {
		return nil, err
	}
	m, err := p.Provider()
	if err != nil {
		return nil, err
	}
	w := &walk{deriver: d, pkg: p, member: m, survey: newSurvey(), notes: &d.notes, place: "config."}
	w.written = d.Written.Config
	if d.Previous != nil {
		w.previous = []map[string]*mapping.FieldRule{d.Previous.Config}
	}
	return w, nil
}

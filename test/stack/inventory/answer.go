package inventory

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// parse turns an answer, in JSON or XML, into a tree of maps, lists and scalars. Any other text stays as it is.
func parse(answer string) any {
	var tree any
	var root xmlElement
	switch {
	case json.Valid([]byte(answer)):
		decoder := json.NewDecoder(strings.NewReader(answer))
		decoder.UseNumber()
		_ = decoder.Decode(&tree) // The text is valid.
		return tree
	case strings.HasPrefix(answer, "<") && xml.Unmarshal([]byte(answer), &root) == nil:
		return root.tree()
	default:
		return answer
	}
}

type xmlElement struct {
	XMLName  xml.Name
	Text     string       `xml:",chardata"`
	Children []xmlElement `xml:",any"`
}

// tree makes a map of the element's children. Children that share a name become a list.
func (e xmlElement) tree() any {
	if len(e.Children) == 0 {
		return strings.TrimSpace(e.Text)
	}
	tree := map[string]any{}
	for _, child := range e.Children {
		name := child.XMLName.Local
		if earlier, repeated := tree[name]; repeated {
			tree[name] = append(elements(earlier), child.tree())
		} else {
			tree[name] = child.tree()
		}
	}
	return tree
}

// elements returns a list's elements. XML cannot tell one element from a list of one, so neither does this.
func elements(tree any) []any {
	switch tree := tree.(type) {
	case nil:
		return nil
	case []any:
		return tree
	default:
		return []any{tree}
	}
}

// lookup follows a path such as "vpcSet.item". The path "" is the whole tree, and "Name" is also EC2's Name tag.
func lookup(tree any, path string) any {
	if path == "" {
		return tree
	}
	attributes, _ := tree.(map[string]any)
	if path == "Name" && attributes["tagSet"] != nil {
		for _, tag := range elements(lookup(tree, "tagSet.item")) {
			if lookup(tag, "key") == "Name" {
				return lookup(tag, "value")
			}
		}
	}
	key, rest, _ := strings.Cut(path, ".")
	if key == "self" {
		return tree
	}
	return lookup(attributes[key], rest)
}

// flatten returns "path = value" for each scalar of a tree, with names in place of ids. It looks inside JSON text,
// whose layout is of no account, and numbers a list's elements by content, as moto's order depends on timing.
func flatten(path string, tree any, names *strings.Replacer) []string {
	var facts []string
	switch tree := tree.(type) {
	case nil:
	case map[string]any:
		for key, value := range tree {
			if !slices.Contains(assigned, key) {
				facts = append(facts, flatten(path+"."+names.Replace(key), value, names)...)
			}
		}
	case []any:
		var byElement [][]string
		for _, element := range tree {
			byElement = append(byElement, flatten(".", element, names))
		}
		slices.SortFunc(byElement, slices.Compare)
		for i, elementFacts := range byElement {
			for _, fact := range elementFacts {
				facts = append(facts, fmt.Sprintf("%s[%d]%s", strings.TrimPrefix(path, "."), i, fact))
			}
		}
	default:
		text := fmt.Sprint(tree)
		if unescaped, err := url.PathUnescape(text); err == nil && strings.HasPrefix(text, "%7B") { // An IAM policy.
			text = unescaped
		}
		if strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
			return flatten(path, parse(text), names)
		}
		facts = append(facts, strings.TrimPrefix(path, ".")+" = "+names.Replace(text))
	}
	slices.Sort(facts)
	return facts
}

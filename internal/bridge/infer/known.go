package infer

// Configured is the tree of the attributes and blocks that a Terraform configuration sets, by their Terraform names.
// It has no indexes or keys: the entry of a repeated or dynamic block holds what any of its elements sets.
// A nil entry stands for a whole value, with all that is inside it.
//
//	name = "logs"
//	rule { expiration { days = 30 } }    {"name": nil, "rule": {"expiration": {"days": nil}, "filter": {}}}
//	rule { filter {} }
type Configured map[string]Configured

// Neighbours are the other resources that are managed together with an object, as far as they are known.
// They tell whether an input is left to another resource, as a route table's routes may be.
type Neighbours map[mention]bool

// mention says that a resource of this type has this text in one of its top-level attributes.
type mention struct{ resourceType, text string }

// Add records a resource by its Terraform type and its top-level values. The keys do not matter,
// so the values may be the attributes in a Terraform state or the outputs in a stack.
func (n Neighbours) Add(resourceType string, values map[string]any) {
	for _, value := range values {
		if text, isText := value.(string); isText && text != "" {
			n[mention{resourceType, text}] = true
		}
	}
}

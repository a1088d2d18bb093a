package upstream

// Hint is what a linked-in provider knows of a resource type or an attribute, and the protocol's schema cannot say.
type Hint struct {
	SDKv2    bool // the resource type is written with SDKv2
	Integer  bool // its numbers are whole
	Single   bool // it is a list or set of one item at most
	ForceNew bool // a change replaces the resource
	Default  any
	Inner    func(attribute string) Hint // gives the hints for the attributes inside; may be nil
}

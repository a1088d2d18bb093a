package server

import (
	"slices"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"
)

// minLongText is the length from which equal strings are made to share their memory.
const minLongText = 256 << 10

// longTexts holds the latest long strings that the engine has sent.
//
// The engine sends a file's content again in every call about its resource, as an old input, an old output and a new
// input. The bridge keeps those for later calls, and would otherwise hold seven copies.
type longTexts struct {
	mu     sync.Mutex
	latest [4]string
}

var recentTexts longTexts

// shareIn replaces each long string in an object by an equal one from before, if there is one.
func (l *longTexts) shareIn(object *structpb.Struct) {
	for _, v := range object.GetFields() {
		l.shareInValue(v)
	}
}

func (l *longTexts) shareInValue(v *structpb.Value) {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		if len(kind.StringValue) >= minLongText {
			kind.StringValue = l.share(kind.StringValue)
		}
	case *structpb.Value_ListValue:
		for _, item := range kind.ListValue.GetValues() {
			l.shareInValue(item)
		}
	case *structpb.Value_StructValue:
		l.shareIn(kind.StructValue)
	}
}

func (l *longTexts) share(text string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.Index(l.latest[:], text); i >= 0 {
		return l.latest[i]
	}
	copy(l.latest[1:], l.latest[:])
	l.latest[0] = text
	return text
}

package sim

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"sync"

	"github.com/trestle-dev/trestle/test/script"
)

// provider is one process of the cloud's Terraform provider. A run has several when the release or the config changes.
type provider struct {
	*backend
	release int
	schemas map[string]script.Resource
	team    string

	// stopped is closed once the plugin has asked the provider to stop.
	stopped chan struct{}
}

// backend is what the providers of one preview or update share.
type backend struct {
	sdkv2  bool
	types  []string
	faults *faults

	mu    sync.Mutex
	cloud *cloud
}

// startProvider returns a provider of this release.
func (b *backend) startProvider(release int) *script.Provider {
	p := &provider{backend: b, release: release, schemas: map[string]script.Resource{}, stopped: make(chan struct{})}
	for _, typ := range b.types {
		p.schemas[terraformType(typ)] = resourceSchema(tempers[typ], release)
	}
	served := &script.Provider{Config: configSchema, Resources: p.schemas, Legacy: b.sdkv2}
	stop := sync.OnceFunc(func() { close(p.stopped) })
	served.On(script.Stop, func(script.Call, *script.Reply) { stop() })
	for op, handle := range map[script.Op]handler{
		script.Configure: p.configure,
		script.Validate:  func(script.Call, *script.Reply, Effect) error { return nil },
		script.Upgrade:   p.upgrade,
		script.Plan:      p.plan,
		script.Read:      p.read,
		script.Import:    p.importObject,
		script.Create:    p.create,
		script.Update:    p.update,
		script.Delete:    p.delete,
	} {
		served.On(op, p.withFaults(handle))
	}
	return served
}

// handler answers a call. The effect is how far a write may get, and an error is the cloud's refusal.
type handler func(script.Call, *script.Reply, Effect) error

func (p *provider) withFaults(handle handler) script.Hook {
	return func(call script.Call, reply *script.Reply) {
		effect := p.faults.strike(call, *reply, p.stopped)
		p.mu.Lock()
		defer p.mu.Unlock()
		defer repeatSecrets(call, reply)
		switch err := handle(call, reply, effect); {
		case err != nil:
			reply.Error = err.Error()
		case effect == lost:
			reply.Fail = errConnectionBroke
		case effect != finished:
			reply.Error = injectedError
		}
	}
}

func (p *provider) configure(call script.Call, _ *script.Reply, _ Effect) error {
	p.team = text(call.Config, "team")
	return nil
}

func (p *provider) upgrade(call script.Call, reply *script.Reply, _ Effect) error {
	if p.release >= withEncryption && call.Version == 0 && reply.State != nil {
		reply.State["encrypted"] = true
	}
	return nil
}

// plan leaves the provider's config out of account, as the AWS provider does when its last default tag is removed.
func (p *provider) plan(call script.Call, reply *script.Reply, _ Effect) error {
	if call.Prior == nil || reflect.DeepEqual(reply.State, call.Prior) {
		return nil
	}
	// The Framework forgets computed values at any update. SDKv2 forgets only those that it is told to.
	if !p.sdkv2 || reply.State["size"] != call.Prior["size"] {
		reply.State["etag"] = script.Unknown{}
	}
	return nil
}

func (p *provider) read(call script.Call, reply *script.Reply, _ Effect) error {
	typ := typeOf(call)
	found := p.cloud.find(typ, call.Prior)
	if found == nil && tempers[typ].resets {
		found = blank(typ, text(call.Prior, "label"))
	}
	p.answer(reply, found)
	// The cloud does not tell an empty map from none. A provider that lost it would plan an update after every read.
	if tags, isMap := call.Prior["tags"].(values); isMap && len(tags) == 0 && found != nil && reply.State["tags"] == nil {
		reply.State["tags"] = tags
	}
	return nil
}

func (p *provider) importObject(call script.Call, reply *script.Reply, _ Effect) error {
	p.answer(reply, p.cloud.withID(typeOf(call), call.ID))
	if reply.State == nil {
		return errors.New("the object to import " + notFound)
	}
	return nil
}

// answer puts the state of an object in a reply. Nil stands for one that is gone.
func (p *provider) answer(reply *script.Reply, o *object) {
	reply.State, reply.Identity = nil, nil
	if o == nil {
		return
	}
	state := maps.Clone(o.values)
	for _, unread := range []string{"password", "content", "tags", "encrypted"} {
		delete(state, unread)
	}
	if tags := p.withoutDefaultTag(tagsOf(o.values)); len(tags) > 0 {
		state["tags"] = tags
	}
	if p.release >= withTier {
		state["tier"] = "standard"
	}
	if p.release >= withEncryption {
		state["encrypted"] = o.values["encrypted"] == true
	}
	reply.State = state
	if t := tempers[o.typ]; t.series {
		reply.Identity = values{t.key: state[t.key], "revision": state["revision"]}
	}
}

// tagsOf returns a copy of the tags among the values.
func tagsOf(v values) values {
	tags := values{}
	stored, _ := v["tags"].(values)
	maps.Copy(tags, stored)
	return tags
}

// withoutDefaultTag hides the default tag if it is right. Otherwise it shows, and the next plan corrects it.
func (p *provider) withoutDefaultTag(tags values) values {
	if text(tags, "team") == p.team {
		delete(tags, "team")
	} else {
		tags["team"] = text(tags, "team")
	}
	return tags
}

// request returns what a create or an update sends to the cloud. A nil value removes a setting.
func (p *provider) request(call script.Call) (values, error) {
	sent := values{}
	for _, name := range updatable {
		sent[name] = call.Planned[name]
	}
	tags := tagsOf(call.Planned)
	if tags["team"] == nil && p.team != "" {
		tags["team"] = p.team
	}
	sent["tags"] = tags
	if p.release >= withEncryption {
		sent["encrypted"] = call.Planned["encrypted"]
	}
	if call.Planned["password_version"] != call.Prior["password_version"] {
		sent["password"] = call.Config["password"]
	}
	if call.Planned["source"] == call.Prior["source"] {
		return sent, nil
	}
	sent["content"] = nil
	if path := text(call.Planned, "source"); path != "" {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sent["content"] = string(content)
	}
	return sent, nil
}

// firstHalf keeps the part of a request that a half-done write gets through.
func firstHalf(sent values) values {
	return values{"label": sent["label"], "link": sent["link"], "token": sent["token"]}
}

// record adds a write to the cloud's log.
func (p *provider) record(e event, effect Effect, refusal error) {
	e.done = effect != refused && refusal == nil
	e.failed = effect != finished || refusal != nil
	e.unanswered = effect == lost && refusal == nil
	p.cloud.log = append(p.cloud.log, e)
}

func (p *provider) create(call script.Call, reply *script.Reply, effect Effect) error {
	typ := typeOf(call)
	reply.State = nil
	sent, err := p.request(call)
	if err != nil {
		return err
	}
	if effect == halfDone {
		sent = firstHalf(sent)
	}
	for _, name := range tempers[typ].fixed() {
		sent[name] = call.Config[name]
	}
	maps.DeleteFunc(sent, func(_ string, v any) bool { return v == nil })

	e := event{op: "create", object: object{typ: typ, values: sent}}
	if effect != refused {
		e.object, e.overwrote, err = p.cloud.create(typ, sent, effect == halfDone)
	}
	p.record(e, effect, err)
	if effect != refused && err == nil {
		p.answerWrite(call, reply, &e.object, effect)
	}
	return err
}

func (p *provider) update(call script.Call, reply *script.Reply, effect Effect) error {
	typ := typeOf(call)
	reply.State = call.Prior
	sent, err := p.request(call)
	if err != nil {
		return err
	}
	found := p.cloud.find(typ, call.Prior)
	if found == nil && tempers[typ].resets {
		_, _, _ = p.cloud.create(typ, values{"label": sent["label"]}, false) // A type that overwrites refuses nothing.
		found = p.cloud.find(typ, call.Prior)
	}
	if found == nil {
		return fmt.Errorf("the %s %s", typ, notFound)
	}
	switch effect {
	case refused:
	case halfDone:
		found.set(firstHalf(sent))
	default:
		found.set(sent)
	}
	p.record(event{op: "update", object: *found}, effect, nil)
	p.answerWrite(call, reply, found, effect)
	return nil
}

// answerWrite returns the planned values, with what the cloud chose for those that were unknown.
// After a failure only SDKv2 does so. The Framework returns what is true.
func (p *provider) answerWrite(call script.Call, reply *script.Reply, o *object, effect Effect) {
	p.answer(reply, o)
	if effect != finished && !p.sdkv2 {
		return
	}
	actual := reply.State
	reply.State = maps.Clone(call.Planned)
	for name, planned := range call.Planned {
		if planned == (script.Unknown{}) {
			reply.State[name] = actual[name]
		}
	}
}

func (p *provider) delete(call script.Call, reply *script.Reply, effect Effect) (err error) {
	if found := p.cloud.find(typeOf(call), call.Prior); found != nil {
		e := event{op: "delete", object: *found}
		if effect != refused {
			err = p.cloud.delete(e.object)
		}
		p.record(e, effect, err)
	}
	if effect != finished || err != nil {
		reply.State = call.Prior
	}
	return err
}

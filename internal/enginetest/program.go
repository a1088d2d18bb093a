package enginetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Program declares a stack's resources. It may use c from many goroutines, and must wait for them.
// If it returns an error, the engine deletes nothing at the end of the run.
type Program func(c *Context) error

// Context is a running program's connection to the engine.
type Context struct {
	// Preview says that ids and outputs may be unknown.
	Preview bool

	ctx       context.Context
	monitor   pulumirpc.ResourceMonitorClient
	callbacks *callbacks
	plugin    Plugin

	packageRef string
	rootURN    string
}

// Resource is a resource as a program declares it. Other resources are named by their URNs: see [URN].
type Resource struct {
	Type, Name string
	Inputs     prop.Map

	// Provider is the [Object.Reference] of an explicit provider, or empty for the default one.
	Provider string
	// PropertyDependencies gives the resources that each input was computed from.
	// After a delete-first, the engine replaces a dependent only if such an input forces that.
	PropertyDependencies map[string][]string
	DependsOn            []string

	IgnoreChanges, ReplaceOnChanges []string
	AdditionalSecretOutputs         []string
	// DeleteBeforeReplace, if set, overrides the provider's choice.
	DeleteBeforeReplace     *bool
	RetainOnDelete, Protect bool
	Aliases, ReplaceWith    []string
	DeletedWith             string
	// Import is the id of an object to take over instead of creating one.
	Import             string
	ReplacementTrigger any
	Timeouts           Timeouts
	OnError            ErrorHook
}

// Timeouts is the customTimeouts option.
type Timeouts struct{ Create, Read, Update, Delete time.Duration }

// ErrorHook decides whether the engine tries a failed "create", "update" or "delete" again.
// It gets the errors of all attempts so far.
type ErrorHook func(operation string, errors []string) (retry bool)

// Object is a resource as the program sees it afterwards.
type Object struct {
	URN string
	// ID is empty while it is unknown.
	ID      string
	Outputs prop.Map
}

// unknownID stands for the id of a provider that a preview has not created.
const unknownID = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// Reference names a provider in [Resource.Provider].
func (o Object) Reference() string {
	if o.ID == "" {
		return o.URN + "::" + unknownID
	}
	return o.URN + "::" + o.ID
}

// ErrFailed says that a resource failed or was skipped, or that the run is ending. The engine reports the cause.
// With [Options.ContinueOnError], a program goes on after it and returns nil.
var ErrFailed = errors.New("the resource was not registered")

// URN returns the URN of a resource.
func URN(token, name string) string {
	return "urn:pulumi:" + stackName + "::" + projectName + "::" + token + "::" + name
}

// begin makes the calls with which an SDK starts every program.
func (c *Context) begin() error {
	root, err := c.monitor.RegisterResource(c.ctx, &pulumirpc.RegisterResourceRequest{Type: rootType, Name: rootName})
	if err != nil {
		return monitorError(err)
	}
	c.rootURN = root.GetUrn()

	request := &pulumirpc.RegisterPackageRequest{Name: c.plugin.Name, Version: c.plugin.Version}
	if pkg := c.plugin.Package; pkg != nil {
		request.Parameterization = &pulumirpc.Parameterization{
			Name:    pkg.Name,
			Version: pkg.Version,
			Value:   pkg.Parameter,
		}
	}
	registered, err := c.monitor.RegisterPackage(c.ctx, request)
	c.packageRef = registered.GetRef()
	return monitorError(err)
}

// monitorError turns the errors of an engine that is shutting down into ErrFailed, as the SDKs silence them.
func monitorError(err error) error {
	if err == nil {
		return nil
	}
	reply := status.Convert(err)
	if reply.Code() == codes.Unavailable || reply.Code() == codes.Canceled {
		return fmt.Errorf("%w: %s", ErrFailed, reply.Message())
	}
	return errors.New(reply.Message())
}

// Provider registers an explicit provider.
func (c *Context) Provider(name string, config prop.Map) (Object, error) {
	return c.Register(Resource{Type: c.plugin.providerType(), Name: name, Inputs: config})
}

func (p Plugin) providerType() string { return providerPrefix + p.packageName() }

// Register declares a resource, and waits until the engine has taken its step.
func (c *Context) Register(r Resource) (Object, error) {
	request := r.request()
	request.Parent, request.PackageRef = c.rootURN, c.packageRef
	// Without a version, the engine would give an explicit provider that of a plugin in the checkpoint.
	request.Version = c.plugin.packageVersion()
	if r.OnError != nil {
		name := "on-error:" + URN(r.Type, r.Name)
		if err := c.registerHook(name, r.OnError); err != nil {
			return Object{}, err
		}
		request.Hooks = &pulumirpc.RegisterResourceRequest_ResourceHooksBinding{OnError: []string{name}}
	}

	reply, err := c.monitor.RegisterResource(c.ctx, request)
	if err != nil {
		return Object{}, monitorError(err)
	}
	if reply.GetResult() != pulumirpc.Result_SUCCESS {
		return Object{URN: reply.GetUrn()}, ErrFailed
	}
	outputs, err := prop.Decode(reply.GetObject())
	return Object{URN: reply.GetUrn(), ID: reply.GetId(), Outputs: outputs}, err
}

func (c *Context) registerHook(name string, hook ErrorHook) error {
	c.callbacks.hooks.Store(name, hook)
	_, err := c.monitor.RegisterErrorHook(c.ctx, &pulumirpc.RegisterErrorHookRequest{
		Name:     name,
		Callback: &pulumirpc.Callback{Target: c.callbacks.address, Token: name},
	})
	return monitorError(err)
}

func (r Resource) request() *pulumirpc.RegisterResourceRequest {
	request := &pulumirpc.RegisterResourceRequest{
		Type:     r.Type,
		Name:     r.Name,
		Custom:   true,
		Object:   prop.Encode(r.Inputs),
		Provider: r.Provider,

		IgnoreChanges:           r.IgnoreChanges,
		ReplaceOnChanges:        r.ReplaceOnChanges,
		AdditionalSecretOutputs: r.AdditionalSecretOutputs,
		RetainOnDelete:          &r.RetainOnDelete,
		Protect:                 &r.Protect,
		AliasURNs:               r.Aliases,
		ReplaceWith:             r.ReplaceWith,
		DeletedWith:             r.DeletedWith,
		ImportId:                r.Import,
		CustomTimeouts:          r.Timeouts.request(),

		AcceptSecrets:           true,
		AcceptResources:         true,
		SupportsPartialValues:   true,
		SupportsResultReporting: true,
	}
	if r.DeleteBeforeReplace != nil {
		request.DeleteBeforeReplace, request.DeleteBeforeReplaceDefined = *r.DeleteBeforeReplace, true
	}
	if r.ReplacementTrigger != nil {
		request.ReplacementTrigger = prop.Encode(prop.Map{"trigger": r.ReplacementTrigger}).GetFields()["trigger"]
	}

	// Given no entry for an input, the engine would take it to depend on everything in DependsOn.
	type urns = pulumirpc.RegisterResourceRequest_PropertyDependencies
	request.PropertyDependencies = map[string]*urns{}
	all := slices.Clone(r.DependsOn)
	for name := range r.Inputs {
		request.PropertyDependencies[name] = &urns{Urns: r.PropertyDependencies[name]}
		all = append(all, r.PropertyDependencies[name]...)
	}
	slices.Sort(all)
	request.Dependencies = slices.Compact(all)
	return request
}

func (t Timeouts) request() *pulumirpc.RegisterResourceRequest_CustomTimeouts {
	format := func(limit time.Duration) string {
		if limit == 0 {
			return ""
		}
		return limit.String()
	}
	return &pulumirpc.RegisterResourceRequest_CustomTimeouts{
		Create: format(t.Create), Read: format(t.Read), Update: format(t.Update), Delete: format(t.Delete),
	}
}

// Get is a resource's static get method. The inputs of r are the state that the program passes, if any.
func (c *Context) Get(r Resource, id string) (Object, error) {
	reply, err := c.monitor.ReadResource(c.ctx, &pulumirpc.ReadResourceRequest{
		Id:              id,
		Type:            r.Type,
		Name:            r.Name,
		Properties:      prop.Encode(r.Inputs),
		Dependencies:    r.DependsOn,
		Provider:        r.Provider,
		Parent:          c.rootURN,
		PackageRef:      c.packageRef,
		AcceptSecrets:   true,
		AcceptResources: true,
	})
	if err != nil {
		return Object{}, monitorError(err)
	}
	outputs, err := prop.Decode(reply.GetProperties())
	return Object{URN: reply.GetUrn(), ID: id, Outputs: outputs}, err
}

// Invoke calls a function. Provider is as in [Resource.Provider].
func (c *Context) Invoke(token string, args prop.Map, provider string) (prop.Map, error) {
	reply, err := c.monitor.Invoke(c.ctx, &pulumirpc.ResourceInvokeRequest{
		Tok:             token,
		Args:            prop.Encode(args),
		Provider:        provider,
		PackageRef:      c.packageRef,
		AcceptResources: true,
	})
	if err != nil {
		return nil, monitorError(err)
	}
	if refusals := formatFailures(reply.GetFailures()); refusals != nil {
		return nil, errors.New(strings.Join(refusals, "\n"))
	}
	return prop.Decode(reply.GetReturn())
}

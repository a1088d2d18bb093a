package script

import (
	"context"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// The calls about everything that is not stored: data sources, ephemeral resources, functions, lists and actions.

func (s server) ValidateDataResourceConfig(ctx context.Context, req *v6.ValidateDataResourceConfigRequest) (*v6.ValidateDataResourceConfigResponse, error) {
	reply := s.handle(ctx, Call{Op: Validate, Type: req.TypeName, Config: s.DataSources[req.TypeName].decode(req.Config)}, Reply{})
	return &v6.ValidateDataResourceConfigResponse{Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) ReadDataSource(ctx context.Context, req *v6.ReadDataSourceRequest) (*v6.ReadDataSourceResponse, error) {
	b := s.DataSources[req.TypeName]
	call := Call{Op: ReadData, Type: req.TypeName, Config: b.decode(req.Config)}
	reply := s.handle(ctx, call, Reply{State: call.Config})
	return &v6.ReadDataSourceResponse{State: reply.state(b), Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) ValidateEphemeralResourceConfig(ctx context.Context, req *v6.ValidateEphemeralResourceConfigRequest) (*v6.ValidateEphemeralResourceConfigResponse, error) {
	reply := s.handle(ctx, Call{Op: Validate, Type: req.TypeName, Config: s.Ephemerals[req.TypeName].decode(req.Config)}, Reply{})
	return &v6.ValidateEphemeralResourceConfigResponse{Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) OpenEphemeralResource(ctx context.Context, req *v6.OpenEphemeralResourceRequest) (*v6.OpenEphemeralResourceResponse, error) {
	b := s.Ephemerals[req.TypeName]
	call := Call{Op: Open, Type: req.TypeName, Config: b.decode(req.Config)}
	reply := s.handle(ctx, call, Reply{State: call.Config})
	return &v6.OpenEphemeralResourceResponse{
		Result: reply.state(b), Private: []byte(reply.Private), RenewAt: reply.RenewAt, Diagnostics: reply.diagnostics(),
	}, reply.Fail
}

func (s server) RenewEphemeralResource(ctx context.Context, req *v6.RenewEphemeralResourceRequest) (*v6.RenewEphemeralResourceResponse, error) {
	reply := s.handle(ctx, Call{Op: Renew, Type: req.TypeName, Private: string(req.Private)}, Reply{Private: string(req.Private)})
	return &v6.RenewEphemeralResourceResponse{Private: []byte(reply.Private), RenewAt: reply.RenewAt, Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) CloseEphemeralResource(ctx context.Context, req *v6.CloseEphemeralResourceRequest) (*v6.CloseEphemeralResourceResponse, error) {
	reply := s.handle(ctx, Call{Op: Close, Type: req.TypeName, Private: string(req.Private)}, Reply{})
	return &v6.CloseEphemeralResourceResponse{Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) GetFunctions(context.Context, *v6.GetFunctionsRequest) (*v6.GetFunctionsResponse, error) {
	return &v6.GetFunctionsResponse{Functions: s.Functions}, nil
}

func (s server) CallFunction(ctx context.Context, req *v6.CallFunctionRequest) (*v6.CallFunctionResponse, error) {
	function, call := s.Functions[req.Name], Call{Op: Function, Type: req.Name, Args: []any{}}
	for i, argument := range req.Arguments {
		parameter := function.VariadicParameter
		if i < len(function.Parameters) {
			parameter = function.Parameters[i]
		}
		call.Args = append(call.Args, decode(parameter.Type, argument))
	}
	reply := s.handle(ctx, call, Reply{})
	resp := &v6.CallFunctionResponse{Result: reply.Wire}
	switch {
	case reply.Error != "":
		resp.Error = &v6.FunctionError{Text: reply.Error}
		if reply.At != nil {
			resp.Error.FunctionArgument = new(int64(reply.At[0].(int)))
		}
	case reply.Wire == nil:
		resp.Result = encode(function.Return.Type, reply.Result)
	}
	return resp, reply.Fail
}

func (s server) ValidateListResourceConfig(ctx context.Context, req *v6.ValidateListResourceConfigRequest) (*v6.ValidateListResourceConfigResponse, error) {
	reply := s.handle(ctx, Call{Op: Validate, Type: req.TypeName, Config: s.Lists[req.TypeName].decode(req.Config)}, Reply{})
	return &v6.ValidateListResourceConfigResponse{Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) ListResource(ctx context.Context, req *v6.ListResourceRequest) (*v6.ListResourceServerStream, error) {
	r := s.Resources[req.TypeName]
	reply := s.handle(ctx, Call{Op: List, Type: req.TypeName, Config: s.Lists[req.TypeName].decode(req.Config), Limit: req.Limit}, Reply{})
	return &v6.ListResourceServerStream{Results: func(yield func(v6.ListResourceResult) bool) {
		for _, found := range reply.More {
			result := v6.ListResourceResult{DisplayName: found.Name, Identity: r.encodeIdentity(found), Diagnostics: found.diagnostics()}
			if req.IncludeResource {
				result.Resource = found.state(r.Block)
			}
			if !yield(result) {
				return
			}
		}
	}}, reply.Fail
}

func (s server) ValidateActionConfig(ctx context.Context, req *v6.ValidateActionConfigRequest) (*v6.ValidateActionConfigResponse, error) {
	reply := s.handle(ctx, Call{Op: Validate, Type: req.ActionType, Config: s.Actions[req.ActionType].decode(req.Config)}, Reply{})
	return &v6.ValidateActionConfigResponse{Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) PlanAction(ctx context.Context, req *v6.PlanActionRequest) (*v6.PlanActionResponse, error) {
	reply := s.handle(ctx, Call{Op: PlanAction, Type: req.ActionType, Config: s.Actions[req.ActionType].decode(req.Config)}, Reply{})
	return &v6.PlanActionResponse{Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) InvokeAction(ctx context.Context, req *v6.InvokeActionRequest) (*v6.InvokeActionServerStream, error) {
	return &v6.InvokeActionServerStream{Events: func(yield func(v6.InvokeActionEvent) bool) {
		listening := true
		send := func(event v6.InvokeActionEventType) {
			listening = listening && yield(v6.InvokeActionEvent{Type: event})
		}
		reply := s.handle(ctx, Call{
			Op: Action, Type: req.ActionType, Config: s.Actions[req.ActionType].decode(req.Config),
			Progress: func(message string) { send(v6.ProgressInvokeActionEventType{Message: message}) },
		}, Reply{})
		if reply.Fail == nil { // A stream cannot carry the error, so it ends unfinished.
			send(v6.CompletedInvokeActionEventType{Diagnostics: reply.diagnostics()})
		}
	}}, nil
}

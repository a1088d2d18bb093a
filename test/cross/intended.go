package cross

import (
	"slices"
	"strings"
)

// This file lists every intended difference between Trestle and OpenTofu.
//
// The harness steers around some:
//
//   - Pulumi does not read before it plans. OpenTofu runs with -refresh=false, and a refresh is a
//     step of its own under both.
//   - Trestle does read state that is from a failed step or another release of the provider. A refresh
//     follows each input that fails and each change of release, so that both cores have read it.
//   - It also reads before an update that ignores some values. In such a case a refresh follows every input.
//   - OpenTofu has no resource identities. The provider checks those itself: see identity.go.
//   - Trestle may create a replacement before it deletes. Cases run with deleteBeforeReplace.
//   - Pulumi plans afresh once values are known, where OpenTofu keeps to the action of its first
//     plan. An input with unknowns is only previewed.
//   - Pulumi's steps are separate requests, so calls are repeated. A step's calls are compared as a set.
//   - Pulumi's unknowns have no type and no refinements. OpenTofu is given ones that have none.
//   - Trestle generates a missing "name". No case has one.
//   - Pulumi has no input for a computed-only attribute, and cannot tell a null input from a missing
//     one. Trestle refuses a value for the first and a null for a required attribute, where OpenTofu
//     leaves that to the provider. No case gives either.
//   - Pulumi saves no state for a resource that it leaves alone. OpenTofu saves the upgraded state,
//     and that is discarded.
//   - After a failed update, Pulumi asks for an update whatever the diff says. With no diff, that
//     counts as a no-op, and the provider must see no apply.
//   - A set is stored in the order that the program first saw. Sets in raw state are sorted.
//   - At an ignored path, OpenTofu validates and applies the program's value, and plans with the prior one.
//     Pulumi's engine puts the old input there before any call. Only plans are compared there: see maskIgnored.
//   - The engine also ignores a path whose parent is new, where OpenTofu takes the program's value. OpenTofu does
//     not ignore a map that is unknown. An ignored write-only value never reaches Trestle, which cannot update a
//     resource that requires it. No generated case has any of the three: see ignoredAlike.
//   - A large provider is not asked to validate config that it has accepted before. No case's provider is large.
//   - Outputs are compared as a program can see them: see visible.
//
// The rest show in transcripts, and are allowed for below.

// withoutAccidents leaves out of a step's calls what neither core means a provider to rely on.
func withoutAccidents(c Case, act action, calls []string) []string {
	calls = slices.Clone(calls)
	for i, call := range calls {
		// In a replacement, OpenTofu gives the delete the private bytes of the new object's plan.
		// Pulumi deletes as it does in a destroy, and that step compares the bytes.
		if act == up && strings.Contains(call, " config=null planned=null ") {
			calls[i], _, _ = strings.Cut(call, " private=")
		}
		// Trestle first plans a replacement with the old input at an ignored path, and that plan gets the private bytes.
		// It plans with the program's value once the engine has decided to replace.
		if len(c.Ignore) > 0 && isPlanOfNewObject(call) {
			calls[i], _, _ = strings.Cut(call, " private=")
		}
	}
	return calls
}

// maskedInPreview returns the paths at which a preview's plan is not compared. OpenTofu's side is the provider's
// answer, and both cores go on to undo what SDKv2 has planned at an ignored path. The apply shows the result.
func (c Case) maskedInPreview() []Path {
	if c.SDK == SDKv2 {
		return c.Ignore
	}
	return nil
}

// refusedOnlyByOpenTofu reports whether OpenTofu may have found fault with an ignored value, which Trestle is not
// shown. Only Trestle then takes the step, so the rest of the two transcripts cannot be compared.
func refusedOnlyByOpenTofu(c Case, openTofu, trestle outcome) bool {
	planned := slices.ContainsFunc(openTofu.calls, func(call string) bool { return strings.HasPrefix(call, "plan ") })
	return len(c.Ignore) > 0 && openTofu.verdict == failed && !planned &&
		trestle.verdict != failed && trestle.verdict != "create"
}

// leavesDoubt reports whether the step is an update that failed on SDKv2, which returns the planned values whatever
// it got done. OpenTofu believes them. Trestle probes them and applies them again, so later steps cannot be compared.
func leavesDoubt(c Case, openTofu outcome) bool {
	isUpdate := func(call string) bool {
		return strings.HasPrefix(call, "apply prior={") && strings.Contains(call, " planned={")
	}
	return c.SDK == SDKv2 && openTofu.verdict == failed && slices.ContainsFunc(openTofu.calls, isUpdate)
}

// maySkip reports whether Trestle may leave out a call that OpenTofu makes.
func maySkip(openTofu, trestle outcome, call string) bool {
	// Trestle itself decodes a state that the same release has written. The step's other calls show that state,
	// and must be OpenTofu's.
	if isUpgrade(call) && !slices.ContainsFunc(trestle.calls, isUpgrade) {
		return true
	}
	// To apply a plan, OpenTofu upgrades the upgraded state once more.
	return isUpgrade(call) && call != openTofu.calls[slices.IndexFunc(openTofu.calls, isUpgrade)]
}

// mayAdd reports whether Trestle may make a call that OpenTofu does not make in the same step.
func mayAdd(c Case, openTofu outcome, call string) bool {
	// This is the first plan of a replacement, with the old input at an ignored path.
	if len(c.Ignore) > 0 && isPlanOfNewObject(call) && slices.ContainsFunc(openTofu.calls, isPlanOfNewObject) {
		return true
	}
	// Trestle upgrades the state while the inputs are validated, and so even if they are refused.
	if isUpgrade(call) && openTofu.verdict == failed && !slices.ContainsFunc(openTofu.calls, isUpgrade) {
		return true
	}
	// After a failed update Trestle looks whether the object is gone, in order to say so.
	if strings.HasPrefix(call, "read ") && openTofu.verdict == failed {
		return true
	}
	// Before an update Trestle reads the values that it is to ignore. The plan shows what state it then goes by.
	if strings.HasPrefix(call, "read ") && len(c.Ignore) > 0 && openTofu.verdict == "update" {
		return true
	}
	switch openTofu.action {
	case refresh:
		// Pulumi asks for a diff after a read.
		return strings.HasPrefix(call, "plan ") || isUpgrade(call)
	case up:
		// The delete of a replacement is planned like any other.
		prior, ok := strings.CutPrefix(call, "plan ")
		prior, _, isDelete := strings.Cut(prior, " config=null proposed=null ")
		return ok && isDelete && slices.Contains(openTofu.calls, "apply "+prior+" config=null planned=null")
	case preview:
		// A replacement's create is previewed with no private bytes, as both cores plan it in an up.
		return openTofu.verdict == "replace" && isPlanOfNewObject(call) &&
			slices.ContainsFunc(openTofu.calls, func(c string) bool { return strings.HasPrefix(c, call) })
	}
	return false
}

func isPlanOfNewObject(call string) bool { return strings.HasPrefix(call, "plan prior=null ") }

func isUpgrade(call string) bool { return strings.HasPrefix(call, "upgrade ") }

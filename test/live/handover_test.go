//go:build live

package live

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// bothWays has each plugin make a stack, which the other then takes over; test does both and returns the state as it
// was made. Trestle's bookkeeping in that state must be at most half the incumbent's.
func bothWays(t *testing.T, test func(t *testing.T, maker, taker stack.Plugin) stack.State) {
	t.Helper()
	var theirs, ours int
	t.Run("to Trestle", func(t *testing.T) { theirs = bookkeepingSize(t, test(t, stack.Incumbent, stack.InPlace)) })
	t.Run("and back", func(t *testing.T) { ours = bookkeepingSize(t, test(t, stack.InPlace, stack.Incumbent)) })
	t.Logf("Bookkeeping takes %d bytes, and the incumbent's %d.", ours, theirs)
	if theirs > 0 && ours > theirs/2 {
		t.Error("that is more than half")
	}
}

func isBookkeeping(key string) bool { return strings.HasPrefix(key, "__") }

// bookkeepingSize counts the bytes that outputs other than the resources' own take in a checkpoint.
func bookkeepingSize(t *testing.T, state stack.State) (size int) {
	t.Helper()
	for _, resource := range state {
		for key, value := range resource.Outputs {
			if isBookkeeping(key) {
				stored, err := json.Marshal(value)
				noError(t, err)
				size += len(`"":,`) + len(key) + len(stored)
			}
		}
	}
	return size
}

// takeOver switches plugins, and checks that the new one finds nothing to change before or after a refresh.
func takeOver(s *stack.Stack, taker stack.Plugin) {
	s.Use(taker)
	s.Preview().Want(nil)
	s.Refresh().Want(nil)
	s.Preview().Want(nil)
}

func TestHandoverOfSmallProviders(t *testing.T) {
	t.Parallel()
	// Beside secrets and nested blocks, a generated name on an SDKv2 resource and private state on a Framework one.
	program := smallProgram + `
  note: {type: "notes:Note", properties: {text: first}}
  box: {type: "keeper:Box", properties: {label: first}}
`
	names := append([]string{"note", "box"}, smallResources...)
	bothWays(t, func(t *testing.T, maker, taker stack.Plugin) stack.State {
		s := smallStack(t, maker)
		s.Add(stack.Build(t, "examples/demo/terraform-provider-notes"))
		s.Add(stack.Build(t, "test/live/terraform-provider-keeper"))
		s.Pulumi("config", "set", "notes:folder", "out")
		s.Program(program)
		s.Up().Want(each("create", names...))
		made, secrets := s.State(), s.Decrypted()

		takeOver(s, taker)
		s.Program(edited(t, program, "first", "second", "offsetDays: 1", "offsetDays: 2"))
		s.Up().Want(each("update", "note", "box", "deadline"))
		taken := s.Decrypted()
		wantEqual(t, "the note under its generated name", s.Read("out/"+made.Named("note").ID+".txt"), "second\n")
		wantEqual(t, "the label from private state", taken.Named("box").Outputs.Get("firstLabel"), "first")
		wantEqual(t, "the password", taken.Named("password").Outputs.Get("result"), secrets.Named("password").Outputs.Get("result"))
		wantCertificate(t, s, made.Named("pet").ID)
		wantSecretsHidden(t, secrets, s.Checkpoint())

		t.Log("The first plugin still reads the state that both have written to.")
		s.Use(maker)
		s.Preview().Want(nil)
		s.Use(taker)
		s.Destroy().Want(each("delete", names...))
		wantEmptyFolder(t, filepath.Join(s.Dir, "out"))
		return made
	})
}

func testAWSHandover(t *testing.T, moto stack.Moto) {
	bothWays(t, func(t *testing.T, maker, taker stack.Plugin) stack.State {
		region := map[stack.Plugin]string{stack.Incumbent: "eu-west-1", stack.InPlace: "eu-west-2"}[maker]
		s := awsStack(t, maker, moto, region)
		s.Add(stack.Provider(t, "aws"), "--include", awsTypes)
		s.Program(awsProgram)
		s.Up().Want(each("create", awsNames...))
		made := s.State()

		takeOver(s, taker)
		s.Program(editedAWS(t))
		s.Up().Want(awsEdits)
		taken := s.State()
		wantInAWS(t, moto, region, taken, awsEdited, awsCreated)
		wantNoText(t, "the checkpoint", s.Checkpoint(), "planted-secret")

		s.Destroy().Want(each("delete", awsNames...))
		wantInAWS(t, moto, region, taken, nil, awsEdited)
		return made
	})
}

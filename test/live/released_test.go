//go:build live

package live

import (
	"path/filepath"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// missingID is the id that the released plugin gave a resource whose real id held a secret.
const missingID = "missing ID"

func TestReleasedStackOfSmallProviders(t *testing.T) {
	t.Parallel()
	s := smallStack(t, stack.Released)
	s.Program(smallProgram)
	s.Up().Want(each("create", smallResources...))
	made, secrets := s.State(), s.Decrypted()

	takeOver(s, stack.Trestle)
	s.Program(edited(t, smallProgram, "offsetDays: 1", "offsetDays: 2"))
	s.Up().Want(each("update", "deadline"))
	wantEqual(t, "the password",
		s.Decrypted().Named("password").Outputs.Get("result"), secrets.Named("password").Outputs.Get("result"))
	wantCertificate(t, s, made.Named("pet").ID)
	wantSecretsHidden(t, secrets, s.Checkpoint())

	s.Destroy().Want(each("delete", smallResources...))
	wantEmptyFolder(t, filepath.Join(s.Dir, "out"))
}

func testReleasedAWSStack(t *testing.T, aws awsRegion) {
	s := aws.newStack(t, stack.Released, awsTypes)
	s.Program(awsProgram)
	s.Up().Want(each("create", awsNames...))

	s.Use(stack.Trestle)
	s.Preview().Want(nil)
	s.Program(editedAWS(t))
	s.Up().Want(awsEdits)
	wantInAWS(t, aws.moto, aws.name, s.State(), awsEdited, awsCreated)
	s.Preview().Want(nil)
}

// testStoredMissingID upgrades a stack in which a bucket has the placeholder for an id, and has passed it on.
func testStoredMissingID(t *testing.T, aws awsRegion) {
	const name = "released-bucket"
	program := edited(t, secretNameProgram, "BUCKET", name)
	s := aws.newStack(t, stack.Released, "aws_s3_bucket,aws_ssm_parameter")
	s.Program(program)
	s.Up()
	wantEqual(t, "the released plugin's id", s.State().Named("bucket").ID, missingID)
	wantText(t, "moto's parameter", aws.parameter(t, "pointer"), missingID)

	t.Log("Until the id is repaired, the placeholder reaches no other resource.")
	s.Use(stack.Trestle)
	s.Program(program + `
  another:
    type: aws:SsmParameter
    properties: {name: another, type: String, insecureValue: "${bucket.id}"}
`)
	up := s.Try("up")
	wantNoText(t, "moto's new parameter", aws.parameter(t, "another"), missingID)
	if up.Err != nil {
		// The engine takes a new id only from a read, so the refusal must name that way out.
		wantText(t, "the refusal", up.Messages(), missingID, "pulumi refresh")
		s.Refresh()
		up = s.Up()
	}

	wantEqual(t, "the bucket's steps", up.Ops("bucket"), []string{"same"})
	wantEqual(t, "the repaired id", s.State().Named("bucket").ID, name)
	wantText(t, "moto's parameter", aws.parameter(t, "pointer"), name)
	wantText(t, "moto's new parameter", aws.parameter(t, "another"), name)
	s.Preview().Want(nil)
}

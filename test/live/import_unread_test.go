//go:build live

package live

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// Some providers do not read a part of an object, which an import must then warn of.

const (
	guardedFromErasure = ", so a change that would erase it is refused"
	lackedAnew         = ", so a new object would lack it"
)

// forget has a stack drop its resources and its program, and leaves the objects to be imported.
func forget(t *testing.T, s *stack.Stack) {
	t.Helper()
	s.Pulumi("state", "delete", "--all", "--yes")
	noError(t, os.Remove(filepath.Join(s.Dir, "Main.yaml")))
}

// testImportOfS3Content edits imported objects in ways that would upload them again, and in one that would not.
func testImportOfS3Content(t *testing.T, moto stack.Moto) {
	const region, warning = "us-east-1", "does not read content" + guardedFromErasure
	s3 := func(method, path, body string) string {
		answer := moto.Ask(t, stack.Call{Service: "s3", Region: region, Method: method, Path: "/unread" + path, Body: body})
		if answer.Status != http.StatusOK {
			t.Fatalf("%s %s: status %d\n%s", method, path, answer.Status, answer.Body)
		}
		return answer.Body
	}
	s3(http.MethodPut, "", "")
	for _, key := range []string{"/heeded", "/unheeded", "/old"} {
		s3(http.MethodPut, key, `{"kept": true}`)
	}
	s := motoStack(t, moto, region, "aws_s3_object", "aws_s3_bucket_object")
	importer := newImporter(t, s)
	wantText(t, "the report", importer.run("aws_s3_object", "unread/heeded", "unread/unheeded"), warning)
	wantText(t, "the older type's report", importer.run("aws_s3_bucket_object", "unread/old"), warning)

	imported := s.Read("Main.yaml")

	t.Log("A tag needs no upload, and neither that update nor a refresh ends the protection.")
	s.Program(edited(t, imported, "key: unheeded", "key: unheeded\n      tags: {team: web}"))
	s.Up()
	s.Refresh()
	for before, after := range map[string]string{
		"key: unheeded": "key: unheeded\n      cacheControl: no-cache",
		"key: old":      "key: old\n      cacheControl: no-cache",
		"key: heeded":   "key: moved",
	} {
		s.Program(edited(t, imported, before, after))
		wantText(t, "the update to "+after, s.Try("up").Messages(), "would erase the content")
	}

	t.Log("With the content given, or given as empty, the change is made.")
	s.Program(edited(t, imported,
		"key: heeded", "key: heeded\n      cacheControl: no-cache\n      content: '{\"kept\": true}'",
		"key: old", "key: old\n      cacheControl: no-cache\n      content: ''"))
	s.Up()
	for key, want := range map[string]string{"/heeded": `{"kept": true}`, "/unheeded": `{"kept": true}`, "/old": ""} {
		wantEqual(t, "the object "+key, s3(http.MethodGet, key, ""), want)
	}

	output := s.Pulumi("import", "--preview-only", awsToken("aws_s3_object"), "again", "unread/heeded")
	wantText(t, "what `pulumi import` says", output, warning)

	t.Log("The import option warns too, unless the program gives the content in some form.")
	const byOption = `resources:
  own: {type: "aws:S3Object", properties: {bucket: unread, key: unheeded}, options: {import: unread/unheeded}}
`
	for name, s := range map[string]*stack.Stack{
		"with the provider": s, "without the provider": motoStack(t, moto, region, "aws_s3_object"),
	} {
		s.Program(byOption)
		wantText(t, "the preview of a stack "+name, s.Preview().Messages(), warning)
		s.Program(edited(t, byOption, "key: unheeded", "key: unheeded, cacheControl: private"))
		wantText(t, "an import with an edit in a stack "+name, s.Try("up").Messages(), "would erase the content")
		s.Program(edited(t, byOption, "key: unheeded", "key: unheeded, contentBase64: e30="))
		wantNoText(t, "the next preview of a stack "+name, s.Preview().Messages(), warning)
	}
}

// testImportOfAWSSettings imports a database and a CloudFormation stack, and tries what would lose a part of each.
func testImportOfAWSSettings(t *testing.T, moto stack.Moto) {
	const region = "sa-east-1"
	const template = `{"Parameters": {"Name": {"Type": "String", "Default": "default"}}, "Resources": {}}`
	moto.Do(t, stack.Call{Service: "rds", Region: region, Body: "Action=CreateDBInstance&DBInstanceIdentifier=shop" +
		"&Engine=postgres&DBInstanceClass=db.t3.micro&AllocatedStorage=20&MasterUsername=app&MasterUserPassword=password"})
	moto.Do(t, stack.Call{Service: "cloudformation", Region: region, Body: "Action=CreateStack&StackName=site" +
		"&Parameters.member.1.ParameterKey=Name&Parameters.member.1.ParameterValue=chosen&TemplateBody=" + url.QueryEscape(template)})
	s := motoStack(t, moto, region, "aws_db_instance", "aws_cloudformation_stack")
	importer := newImporter(t, s)
	importer.run("aws_db_instance", "shop")
	importer.run("aws_cloudformation_stack", "site")
	wantNoText(t, "the program", s.Read("Main.yaml"), "skipFinalSnapshot")
	s.Preview().Want(nil)

	s.Program(edited(t, s.Read("Main.yaml"), "      name: site", "      name: site\n      tags: {team: web}"))
	wantText(t, "an edit of the stack", s.Try("up").Messages(), "would erase the parameters")
}

func TestImportOfVaultSecrets(t *testing.T) {
	t.Parallel()
	vault := stack.StartVault(t)
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "vault"), "--include", "vault_kv_secret_v2,vault_generic_secret,vault_ldap_auth_backend")
	vault.Configure(s)
	s.Program(`
resources:
  app: {type: "vault:KvSecretV2", properties: {mount: secret, name: app, dataJson: '{"word":"kept"}'}}
  plain: {type: "vault:GenericSecret", properties: {path: secret/plain, dataJson: '{"word":"kept"}'}}
  ldap: {type: "vault:LdapAuthBackend", properties: {url: "ldap://127.0.0.1:9", binddn: cn=a, bindpass: word}}
`)
	s.Up()
	forget(t, s)

	importer := newImporter(t, s)
	wantText(t, "the secret's report", importer.run("vault_kv_secret_v2", "secret/data/app"), "dataJson"+guardedFromErasure)
	wantText(t, "the backend's report", importer.run("vault_ldap_auth_backend", "ldap"), "bindpass"+lackedAnew)
	wantNoText(t, "the generic secret's report", importer.run("vault_generic_secret", "secret/plain"), "dataJson")
	wantText(t, "the program", s.Read("Main.yaml"), "dataJson: ${")

	imported := s.Read("Main.yaml")
	s.Program(edited(t, imported, "casRequired: false", "maxVersions: 3"))
	wantText(t, "an edit without the data", s.Try("up").Messages(), "would erase the dataJson")

	t.Log("With its data set, the secret can be edited.")
	s.Program(edited(t, imported,
		"mount: secret", "mount: secret\n      dataJson: '{\"word\":\"kept\"}'", "casRequired: false", "maxVersions: 3"))
	s.Up()
	wantText(t, "the secret", vault.Get(t, "/v1/secret/data/app"), `"word":"kept"`)
	wantText(t, "its metadata", vault.Get(t, "/v1/secret/metadata/app"), `"max_versions":3`)
}

func TestImportOfAPostgreSQLPassword(t *testing.T) {
	t.Parallel()
	server := stack.StartPostgres(t)
	server.Query(t, "postgres", "CREATE ROLE app LOGIN PASSWORD 'kept' CONNECTION LIMIT 5")
	s := postgresStack(t, server)
	wantText(t, "the report", newImporter(t, s).run("postgresql_role", "app"), "does not read password"+lackedAnew)

	t.Log("The existing role keeps its password, even under a new name.")
	s.Program(edited(t, s.Read("Main.yaml"), "connectionLimit: 5", "connectionLimit: 6", "      name: app", "      name: web"))
	s.Up()
	_, err := server.TryQuery("web", "kept", "postgres", "SELECT 1")
	noError(t, err)
}

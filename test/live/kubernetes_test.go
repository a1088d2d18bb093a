//go:build live

package live

import (
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

func TestKubernetes(t *testing.T) {
	t.Parallel()
	cluster := stack.StartKubernetes(t)
	t.Run("replacements", func(t *testing.T) { testKubernetesReplacements(t, cluster) })
	t.Run("fail-7", func(t *testing.T) { testManifestEdit(t, cluster) })
	t.Run("helm", func(t *testing.T) { testHelm(t, cluster) })
	t.Run("leak-6", func(t *testing.T) { testSecretHelmValues(t, cluster) })
}

func kubernetesStack(t *testing.T, cluster stack.Kubernetes) *stack.Stack {
	t.Helper()
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "kubernetes"), "--include", "kubernetes_manifest,kubernetes_secret_v1")
	cluster.Configure(s)
	return s
}

func testKubernetesReplacements(t *testing.T, cluster stack.Kubernetes) {
	const objects = "/api/v1/namespaces/default/"
	runReplacements(t, kubernetesStack(t, cluster),
		replacement{
			name: "order-6 a manifest moves to another apiVersion",
			resources: `
  scaler:
    type: kubernetes:Manifest
    properties:
      manifest:
        apiVersion: autoscaling/v1
        kind: HorizontalPodAutoscaler
        metadata: {name: web, namespace: default}
        spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
`,
			edits: []string{"autoscaling/v1", "autoscaling/v2", "maxReplicas: 3", "maxReplicas: 4"},
			check: func(t *testing.T, run replaced) {
				run.wantOps(t, "scaler", deleteFirst...)
				scaler := cluster.Get(t, "/apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers/web")
				wantText(t, "the cluster's autoscaler", scaler, `"maxReplicas":4`)
			},
		},
		replacement{
			name: "a renamed manifest creates first",
			resources: `
  settings:
    type: kubernetes:Manifest
    properties:
      manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: first, namespace: default}}
`,
			edits: []string{"first", "second"},
			check: func(t *testing.T, run replaced) {
				run.wantOps(t, "settings", createFirst...)
				wantEqual(t, "the old config map", cluster.Get(t, objects+"configmaps/first"), "")
				wantText(t, "the new config map", cluster.Get(t, objects+"configmaps/second"), `"name":"second"`)
			},
		},
		replacement{
			name: "a name in the metadata deletes first",
			resources: `
  named: {type: "kubernetes:SecretV1", properties: {metadata: {name: named}, type: example.com/first}}
`,
			edits: []string{"first", "second"},
			check: func(t *testing.T, run replaced) {
				run.wantOps(t, "named", deleteFirst...)
				wantText(t, "the cluster's secret", cluster.Get(t, objects+"secrets/named"), "example.com/second")
			},
		},
		replacement{
			name: "a move to another namespace creates first",
			resources: `
  moved: {type: "kubernetes:SecretV1", properties: {metadata: {name: moved, namespace: kube-public}}}
`,
			edits: []string{"kube-public", "default"},
			check: func(t *testing.T, run replaced) {
				run.wantOps(t, "moved", createFirst...)
				wantEqual(t, "the old secret", cluster.Get(t, "/api/v1/namespaces/kube-public/secrets/moved"), "")
				wantText(t, "the new secret", cluster.Get(t, objects+"secrets/moved"), `"name":"moved"`)
			},
		},
		replacement{
			name: "a name that the server generates creates first",
			resources: `
  generated:
    type: kubernetes:SecretV1
    properties: {metadata: {generateName: generated-, namespace: default}, type: example.com/first}
`,
			edits: []string{"first", "second"},
			check: func(t *testing.T, run replaced) {
				run.wantOps(t, "generated", createFirst...)
				name := strings.TrimPrefix(run.after.Named("generated").ID, "default/")
				wantText(t, "the cluster's secret", cluster.Get(t, objects+"secrets/"+name), "example.com/second")
			},
		},
	)
}

// testManifestEdit changes one port. The provider repeats the manifest in `object`, which the preview must not print.
func testManifestEdit(t *testing.T, cluster stack.Kubernetes) {
	const program = `
resources:
  service:
    type: kubernetes:Manifest
    properties:
      manifest:
        apiVersion: v1
        kind: Service
        metadata: {name: shop, namespace: default}
        spec:
          selector: {app: untouched-selector}
          ports: [{name: http, port: 8080, targetPort: 80, protocol: TCP}]
`
	s := kubernetesStack(t, cluster)
	s.Program(program)
	s.Up()

	s.Program(edited(t, program, "8080", "9090"))
	preview := s.Preview().Want(each("update", "service"))
	if messages := preview.Messages(); strings.Contains(messages, "untouched-selector") {
		t.Errorf("the preview prints what the edit leaves alone:\n%s", messages)
	}
	wantEqual(t, "the port's change", preview.Step("service").DetailedDiff["manifest.spec.ports[0].port"].Kind, "update")
	s.Up().Want(each("update", "service"))
	wantText(t, "the cluster's service", cluster.Get(t, "/api/v1/namespaces/default/services/shop"), `"port":9090`)
}

func testHelm(t *testing.T, cluster stack.Kubernetes) {
	const program = `
resources:
  release:
    type: helm:Release
    properties: {name: greeter, chart: ./chart, values: ["greeting: first"]}
`
	const configMap = "/api/v1/namespaces/default/configmaps/greeter"
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "helm"))
	cluster.Configure(s)
	s.Write("chart/Chart.yaml", "apiVersion: v2\nname: greeter\nversion: 1.0.0\n")
	s.Write("chart/templates/map.yaml", `
apiVersion: v1
kind: ConfigMap
metadata: {name: greeter}
data: {greeting: "{{ .Values.greeting }}"}
`)
	s.Program(program)
	s.Up().Want(each("create", "release"))
	wantText(t, "the chart's config map", cluster.Get(t, configMap), `"greeting":"first"`)

	s.Program(edited(t, program, "first", "second"))
	s.Up().Want(each("update", "release"))
	wantText(t, "the chart's config map", cluster.Get(t, configMap), `"greeting":"second"`)

	s.Destroy().Want(each("delete", "release"))
	wantEqual(t, "the chart's config map", cluster.Get(t, configMap), "")
}

//go:build live && linux

package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
	"github.com/trestle-dev/trestle/test/stack"
)

func securityGroup(name string, editedPort float64) enginetest.Resource {
	rules := make([]any, 50)
	for i := range rules {
		port := float64(1000 + i)
		if i == 25 {
			port = editedPort
		}
		rules[i] = prop.Map{"protocol": "tcp", "fromPort": port, "toPort": port, "cidrBlocks": []any{fmt.Sprintf("10.0.%d.0/24", i)}}
	}
	return enginetest.Resource{Type: "aws:index/securityGroup:SecurityGroup", Name: name, Inputs: prop.Map{"name": name, "ingresses": rules}}
}

func webACL(name string) enginetest.Resource {
	return enginetest.Resource{Type: "aws:index/wafv2WebAcl:Wafv2WebAcl", Name: name, Inputs: prop.Map{
		"name": name, "scope": "REGIONAL", "defaultAction": prop.Map{"allow": prop.Map{}},
		"visibilityConfig": prop.Map{"cloudwatchMetricsEnabled": false, "metricName": "bench", "sampledRequestsEnabled": false},
	}}
}

// BenchmarkPlan times Check and Diff of a resource that each plugin has created.
func BenchmarkPlan(b *testing.B) {
	t := newTable(b, incumbent, trestle, floor)
	aws, random := realRig(b, "aws", stack.StartMoto(b).URL), realRig(b, "random", "")
	password := func(string) enginetest.Resource { return firstResources["random"] }
	for _, c := range []struct {
		work          string
		rig           *rig
		before, after func(name string) enginetest.Resource
		repeats       int
	}{
		{"unchanged `random_password`", random, password, password, 200},
		{
			"security group, 1 of 50 rules edited", aws,
			func(name string) enginetest.Resource { return securityGroup(name, 1025) },
			func(name string) enginetest.Resource { return securityGroup(name, 2025) }, 10,
		},
		{"almost empty `wafv2_web_acl`", aws, webACL, webACL, 3},
	} {
		b.Run(c.work, func(b *testing.B) {
			running, states := map[string]plugin{}, map[string]enginetest.State{}
			for _, contender := range contenders {
				running[contender], _ = c.rig.configured(contender, nil)
				states[contender] = running[contender].create(b.Context(), c.before(contender))
			}
			f := c.rig.bare()
			f.configure(c.rig.config, false)
			m, config := f.resource(c.after(trestle))
			mapped := must(f.Package.Lookup(states[trestle].Type, upstream.Resource))
			stored, _, err := new(convert.Converter).State(mapped, states[trestle].ID, states[trestle].Outputs)
			check(err)

			each := func(work func()) time.Duration {
				return timed(func() {
					for range c.repeats {
						work()
					}
				}) / time.Duration(c.repeats)
			}
			for range *rounds {
				for _, contender := range contenders {
					p, goal := running[contender], c.after(contender)
					before := p.cpu()
					t.time("Check + Diff: "+c.work, contender, each(func() { must(p.plan(b.Context(), states[contender], goal)) }))
					t.time("Plugin's own CPU: "+c.work, contender, (p.cpu()-before)/time.Duration(c.repeats))
				}
				t.time("Check + Diff: "+c.work, floor, each(func() {
					check(m.Validate(b.Context(), config))
					must(m.Plan(b.Context(), must(m.Load(b.Context(), stored)), config, nil))
				}))
			}
			f.Close()
			for _, p := range running {
				p.close()
			}
		})
	}
}

// BenchmarkSteps times the other steps, on providers whose own work is slight.
func BenchmarkSteps(b *testing.B) {
	t := newTable(b, incumbent, trestle)
	const repeats = 50
	const id = "2020-02-12T06:36:13Z,0,0,2,0,0,0"
	offset := func(days float64) enginetest.Resource {
		return enginetest.Resource{Type: "time:index/offset:Offset", Name: "it", Inputs: prop.Map{"baseRfc3339": "2020-02-12T06:36:13Z", "offsetDays": days}}
	}
	parts := make([]any, 200)
	for i := range parts {
		parts[i] = prop.Map{"content": fmt.Sprint("echo ", i), "filename": fmt.Sprint("part", i)}
	}
	times, cloudinit := realRig(b, "time", ""), realRig(b, "cloudinit", "")
	for range *rounds {
		for _, contender := range contenders {
			p, stored := times.configured(contender, nil)
			states := make([]enginetest.State, repeats)
			each := func(work string, step func(*enginetest.State)) {
				t.time(work, contender, timed(func() {
					for i := range states {
						step(&states[i])
					}
				})/repeats)
			}
			each("Create `time_offset`", func(s *enginetest.State) { *s = p.create(b.Context(), offset(1)) })
			each("Update it", func(s *enginetest.State) { *s = p.update(b.Context(), *s, offset(2)) })
			each("Refresh it", func(s *enginetest.State) { *s = p.refresh(b.Context(), *s) })
			each("Import it", func(s *enginetest.State) { p.importByID(b.Context(), s.Type, s.Name, id) })
			each("Delete it", func(s *enginetest.State) { p.delete(b.Context(), *s) })
			p.close()

			p, _ = times.configured(contender, stored)
			each("`get` it, in a stack's later runs", func(s *enginetest.State) {
				p.read(b.Context(), enginetest.State{Type: s.Type, Name: s.Name, ID: id})
			})
			p.close()

			p, _ = cloudinit.configured(contender, nil)
			for _, n := range []int{1, len(parts)} {
				each(fmt.Sprintf("Invoke `cloudinit_config`, %d parts", n), func(*enginetest.State) {
					p.invoke(b.Context(), "cloudinit:index/getConfig:getConfig", prop.Map{"gzip": false, "base64Encode": false, "parts": parts[:n]})
				})
			}
			p.close()
		}
	}
}

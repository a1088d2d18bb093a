//go:build live && linux

package bench

import (
	"fmt"
	"testing"
	"time"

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
			prior := f.load(states[trestle])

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
					before, treeBefore := p.cpu(), p.tree().cpu()
					t.time("Check + Diff: "+c.work, contender, each(func() { must(p.plan(b.Context(), states[contender], goal)) }))
					t.time("Plugin's own CPU: "+c.work, contender, (p.cpu()-before)/time.Duration(c.repeats))
					t.time("CPU with the provider: "+c.work, contender, (p.tree().cpu()-treeBefore)/time.Duration(c.repeats))
				}
				t.time("Check + Diff: "+c.work, floor, each(func() {
					check(m.Validate(b.Context(), config))
					must(m.Plan(b.Context(), prior, config, nil))
				}))
			}
			f.Close()
			for _, p := range running {
				p.close()
			}
		})
	}
}

// repeats is how often a turn takes a step whose time is too short to measure alone.
const repeats = 50

// BenchmarkSteps times the other steps, on a provider whose own work is slight.
func BenchmarkSteps(b *testing.B) {
	const deleteBeside, destroy = "Delete it, beside others of its type", "Delete it in `pulumi destroy`"
	const id = "2020-02-12T06:36:13Z,0,0,2,0,0,0"
	t, r, ctx := newTable(b, incumbent, trestle, floor), realRig(b, "time", ""), b.Context()
	offset := func(days float64) enginetest.Resource {
		return enginetest.Resource{Type: "time:index/offset:Offset", Name: "it", Inputs: prop.Map{"baseRfc3339": "2020-02-12T06:36:13Z", "offsetDays": days}}
	}
	other := offset(1)
	other.Name, other.Inputs["baseRfc3339"] = "other", "2021-03-04T05:06:07Z"
	states := make([]enginetest.State, repeats)
	each := func(work, column string, step func(*enginetest.State)) {
		t.time(work, column, timed(func() {
			for i := range states {
				step(&states[i])
			}
		})/repeats)
	}
	for range *rounds {
		for _, contender := range contenders {
			p, config := r.configured(contender, nil)
			each("Create `time_offset`", contender, func(s *enginetest.State) { *s = p.create(ctx, offset(1)) })
			each("Update it", contender, func(s *enginetest.State) { *s = p.update(ctx, *s, offset(2)) })
			each("Refresh it", contender, func(s *enginetest.State) { *s = p.refresh(ctx, *s) })
			each("Import it", contender, func(s *enginetest.State) { p.importByID(ctx, s.Type, s.Name, id) })
			staying := p.create(ctx, other)
			p.close()

			// The program keeps one resource, which has another name and id. Else the deletes would end replacements.
			p, _ = r.configured(contender, config)
			must(p.plan(ctx, staying, other))
			each(deleteBeside, contender, func(s *enginetest.State) { p.delete(ctx, *s) })
			p.close()

			p, _ = r.configured(contender, config)
			each(destroy, contender, func(s *enginetest.State) { p.delete(ctx, *s) })
			p.close()

			p, _ = r.configured(contender, config)
			each("`get` it, in a stack's later runs", contender, func(s *enginetest.State) {
				p.read(ctx, enginetest.State{Type: s.Type, Name: s.Name, ID: id})
			})
			p.close()
		}
		f := r.bare()
		f.configure(nil, false)
		m, _ := f.resource(offset(2))
		object := f.load(states[0])
		each(deleteBeside, floor, func(*enginetest.State) { check(m.Delete(ctx, must(m.Read(ctx, object)), 0)) })
		each(destroy, floor, func(*enginetest.State) { check(m.Delete(ctx, object, 0)) })
		f.Close()
	}
}

// BenchmarkInvoke times a data source with a small and a large argument.
func BenchmarkInvoke(b *testing.B) {
	const token = "cloudinit:index/getConfig:getConfig"
	t, r, ctx := newTable(b, incumbent, trestle, floor), realRig(b, "cloudinit", ""), b.Context()
	for _, c := range []struct {
		work  string
		parts int
	}{{"Invoke `cloudinit_config`, 1 part", 1}, {"The same with 200 parts", 200}} {
		parts := make([]any, c.parts)
		for i := range parts {
			parts[i] = prop.Map{"content": fmt.Sprint("echo ", i), "filename": fmt.Sprint("part", i)}
		}
		args := prop.Map{"gzip": false, "base64Encode": false, "parts": parts}
		each := func(column string, invoke func()) {
			t.time(c.work, column, timed(func() {
				for range repeats {
					invoke()
				}
			})/repeats)
		}
		for range *rounds {
			for _, contender := range contenders {
				p, _ := r.configured(contender, nil)
				each(contender, func() { p.invoke(ctx, token, args) })
				p.close()
			}
			f := r.bare()
			f.configure(nil, false)
			m, config := f.member(must(f.Package.Lookup(token, upstream.DataSource)), args)
			each(floor, func() {
				check(m.Validate(ctx, config))
				must(m.ReadData(ctx, config))
			})
			f.Close()
		}
	}
}

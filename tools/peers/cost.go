//go:build linux

package main

import "slices"

const connections = 64

// saturate runs a closed loop, and returns its usage and how many requests nginx had.
func (b *bench) saturate(n nginx, t *tool, l load) (usage, float64) {
	l.connections, l.duration = connections, b.duration
	before := n.requests()
	u := b.run(b.toolCore, b.line(t, l))
	return u, n.requests() - before - 1
}

// costs has a row for each tool, where one of probe's requests holds so many calls.
func (b *bench) costs(title string, n nginx, tools []*tool, l load, callsEach float64, goals ...goal) {
	b.print(table{
		title: title, columns: []string{"CPU µs a call", "of which user", "calls a second", "for a second of CPU"},
		ratios: 1, goals: goals,
		rows: rows(tools, l, func(t *tool) []float64 {
			u, calls := b.saturate(n, t, l)
			if t.program == probe.program {
				calls *= callsEach
			}
			return []float64{
				micros(u.cpu) / calls, micros(u.user) / calls, calls / b.duration.Seconds(), calls / u.cpu.Seconds(),
			}
		}),
	})
}

// requestGoal is for the last column of costs.
func requestGoal(protocol string, against *tool, least, aim float64) goal {
	return goal{what: "requests for a second of CPU, " + protocol, column: 3, against: against.name,
		must: least, aim: aim, atLeast: true}
}

// vegetaIfInstalled is for the tables that have no other peer.
func (b *bench) vegetaIfInstalled() []*tool {
	return slices.DeleteFunc(slices.Clone(b.tools), func(t *tool) bool { return t != vegeta })
}

func (b *bench) cpu() {
	b.withNginx(func(n nginx) {
		b.costs("HTTP/1.1", n, b.withRelease(b.tools...), load{url: endpoint("http://" + n.plain)}, 1,
			requestGoal("HTTP/1.1", released, 1, 0), requestGoal("HTTP/1.1", vegeta, 2.1, 2.9))
		var batching []*tool
		// Its retry preset allows 8 in flight, which is fewer than the others' connections.
		for _, flags := range []string{"--scenario tribunal", "--scenario tribunal --max-in-flight 64"} {
			// An unusual path may hold a key, so probe would stop at $1.
			batching = append(batching, probeWith("probe `"+flags+"`", flags+" --max-cost 1000"))
		}
		b.costs("Batched calls", n, append(batching, b.vegetaIfInstalled()...),
			load{url: endpoint("http://" + n.plain + "/tribunal")}, 3)
	})
}

func (b *bench) tls() {
	b.withNginx(func(n nginx) {
		b.costs("HTTP/1.1 over TLS 1.3", n, b.tools, load{url: endpoint("https://" + n.tls)}, 1)
		b.costs("HTTP/2 over TLS 1.3", n, b.tools, load{url: endpoint("https://" + n.http2), http2: true}, 1,
			requestGoal("HTTP/2", vegeta, 2, 2.5))
	})
}

// report has each tool read back what it wrote of a closed loop.
func (b *bench) report() {
	lines := map[*tool]string{probe: "./probe report results", vegeta: "vegeta report results/vegeta.bin"}
	b.withNginx(func(n nginx) {
		b.print(table{
			title: "Reporting on a stored run", columns: []string{"µs a call, one core", "two cores"}, ratios: 2,
			rows: rows(append([]*tool{probe}, b.vegetaIfInstalled()...), load{}, func(t *tool) []float64 {
				_, calls := b.saturate(n, t, load{url: endpoint("http://" + n.plain)})
				one, two := b.run(b.toolCore, lines[t]), b.run(b.bothCores, lines[t])
				return []float64{micros(one.wall) / calls, micros(two.wall) / calls}
			}),
		})
	})
}

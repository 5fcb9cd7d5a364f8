//go:build linux

package main

import (
	"bufio"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/internal/must"
)

const mockAt = "./probe mock --latency 0 --fail-rate 0 --listen "

// nginxProxy keeps its connections to the server open, as probe does.
const nginxProxy = `upstream target { server %s; keepalive 128; keepalive_requests 1000000000; }
server {
	listen %s;
	location / { proxy_pass http://target; proxy_http_version 1.1; proxy_set_header Connection ""; }
}`

var (
	wrkCount      = regexp.MustCompile(`(\d+) requests in .*\nRequests/sec`) // wrk puts any failures between the two
	serverColumns = []string{"CPU µs a request", "requests a second"}
)

// underWrk is a row of serverColumns, for a server that is alone on the tools' core.
func (b *bench) underWrk(name, line, address string) row {
	return row{name, func() []float64 {
		l := load{url: endpoint("http://" + address), connections: connections, duration: b.duration}
		loading := b.line(wrk, l)
		var u usage
		served := b.serve(b.toolCore, line, address, func() { u = b.run(b.serverCore, loading) })
		count := wrkCount.FindSubmatch(u.stdout)
		if count == nil {
			must.Do(fmt.Errorf("not every request succeeded:\n%s", u.stdout))
		}
		requests := must.Get(strconv.ParseFloat(string(count[1]), 64))
		return []float64{micros(served.cpu) / requests, requests / b.duration.Seconds()}
	}}
}

func (b *bench) mock() {
	if b.installed("nginx") && b.installed("wrk") {
		n, line := b.newNginx()
		b.print(table{title: "The mock as a server", columns: serverColumns, ratios: 1, rows: []row{
			b.underWrk("probe mock", mockAt+n.plain, n.plain), b.underWrk("nginx", line, n.plain),
		}})
	}
}

// proxy puts each proxy alone on the tools' core, between a client and an nginx that share the other.
func (b *bench) proxy() {
	b.withNginx(func(n nginx) {
		address := freeAddress()
		ours := "./probe capture --out results --listen " + address + " --target http://" + n.plain
		theirs := b.nginxLine("proxy", fmt.Sprintf(nginxProxy, n.plain, address))
		if b.installed("wrk") {
			b.print(table{
				title: "A proxy, saturated", columns: serverColumns, ratios: 1,
				rows:  []row{b.underWrk("probe capture", ours, address), b.underWrk("nginx", theirs, address)},
				goals: []goal{{what: "`capture`: CPU µs a request", against: "nginx", must: 3, aim: 1.5}},
			})
		}
		adding := func(name, line string) row {
			return row{name, func() (added []float64) {
				b.results()
				b.serve(b.toolCore, line, address, func() { added = b.added(n.plain, address) })
				return added
			}}
		}
		b.print(table{
			title: "What a proxy adds at 500 a second", columns: []string{"p50 µs", "p99 µs"}, ratios: 1,
			rows: []row{adding("probe capture", ours), adding("nginx", theirs)},
			goals: []goal{{what: "`capture`: p99 added at 500 a second, µs", column: 1, against: "nginx",
				must: 1000, aim: 300, absolute: true}},
		})
	})
}

// added is the p50 and p99 of requests through a proxy, less those of direct ones that take turns with them.
func (b *bench) added(direct, proxy string) []float64 {
	request := fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: target\r\nContent-Length: %d\r\n\r\n%s",
		endpoint(""), len(b.parity.Request), b.parity.Request)
	paths := [2]net.Conn{must.Get(net.Dial("tcp", direct)), must.Get(net.Dial("tcp", proxy))}
	defer paths[0].Close()
	defer paths[1].Close()
	var times [2][]float64
	in, response := bufio.NewReader(nil), new(fasthttp.Response)
	l, start := load{rate: 1000, duration: b.duration}, time.Now()
	for i := range l.requests() {
		in.Reset(paths[i%2])
		time.Sleep(time.Until(l.due(start, i)))
		began := time.Now()
		must.Get(paths[i%2].Write(request))
		must.Do(response.Read(in))
		times[i%2] = append(times[i%2], micros(time.Since(began)))
		if response.StatusCode() != fasthttp.StatusOK {
			must.Do(fmt.Errorf("the status is %d", response.StatusCode()))
		}
	}
	at := func(q float64) float64 { return quantile(times[1], q) - quantile(times[0], q) }
	return []float64{at(0.5), at(0.99)}
}

//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/valyala/fasthttp"
)

// nginxProxyConfig keeps its connections to the server open, as probe does.
const nginxProxyConfig = `daemon off;
master_process off;
pid proxy.pid;
events { worker_connections 1024; }
http {
	access_log off;
	keepalive_requests 1000000000;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	upstream target { server %s; keepalive 128; keepalive_requests 1000000000; }
	server {
		listen %s;
		location / { proxy_pass http://target; proxy_http_version 1.1; proxy_set_header Connection ""; }
	}
}
`

// proxy puts each proxy alone on the tools' core, between a client and an nginx that share the other.
func (b *bench) proxy() error {
	if !b.installed("wrk") {
		return nil
	}
	return b.withNginx(func(n *nginx) error {
		var address string
		if err := freeAddresses(&address); err != nil {
			return err
		}
		if err := b.write(map[string]string{"proxy.conf": fmt.Sprintf(nginxProxyConfig, n.plain, address)}); err != nil {
			return err
		}
		both := func(title string, measure func(*process) ([]float64, error), columns ...string) error {
			through := func(name, line string) row {
				return row{name, func() ([]float64, error) {
					_ = os.RemoveAll(b.path("captured")) // probe tells of a failure
					p, err := b.serveOn(b.toolCore, address, line)
					if err != nil {
						return nil, err
					}
					return measure(p)
				}}
			}
			return b.print(table{title: title, columns: columns, ratios: 1, rows: []row{
				through("nginx", "nginx -e stderr -p ./ -c proxy.conf"),
				through("probe capture", "./probe capture --out captured --listen "+address+" --target http://"+n.plain),
			}})
		}
		err := both("A proxy, saturated", func(p *process) ([]float64, error) {
			return b.underWrk(b.serverCore, p, address)
		}, serverColumns...)
		if err != nil {
			return err
		}
		return both("What a proxy adds at 500 a second", func(p *process) ([]float64, error) {
			added, err := b.added(n.plain, address)
			_, stopErr := p.stop()
			return added, errors.Join(err, stopErr)
		}, "p50 µs", "p99 µs")
	})
}

// added is the p50 and p99 of requests through a proxy, less those of direct ones that take turns with them.
func (b *bench) added(direct, proxy string) ([]float64, error) {
	l := load{rate: 1000, duration: b.duration}
	var paths [2]func() error
	for i, address := range []string{direct, proxy} {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return nil, err
		}
		defer conn.Close()
		paths[i] = b.asker(conn)
	}
	var times [2][]float64
	start := time.Now()
	for i := range l.requests() {
		time.Sleep(time.Until(l.due(start, i)))
		began := time.Now()
		if err := paths[i%2](); err != nil {
			return nil, err
		}
		times[i%2] = append(times[i%2], micros(time.Since(began)))
	}
	at := func(q float64) float64 { return quantile(times[1], q) - quantile(times[0], q) }
	return []float64{at(0.5), at(0.99)}, nil
}

func (b *bench) asker(conn net.Conn) func() error {
	request := fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: target\r\nContent-Length: %d\r\n\r\n%s",
		endpoint(""), len(b.parity.Request), b.parity.Request)
	in, response := bufio.NewReader(conn), new(fasthttp.Response)
	return func() error {
		_, err := conn.Write(request)
		err = errors.Join(err, response.Read(in))
		if err == nil && response.StatusCode() != 200 {
			return fmt.Errorf("the status is %d", response.StatusCode())
		}
		return err
	}
}

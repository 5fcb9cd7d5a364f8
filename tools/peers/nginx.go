//go:build linux

package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/jevprobe/probe/internal/must"
)

const nginxConfig = `daemon off;
master_process off;
pid %s.pid;
events { worker_connections 1024; }
http {
	access_log off;
	keepalive_requests 1000000000;
	default_type application/json;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	%s
}
`

const nginxServer = `server {
	listen %s;
	listen %s ssl;
	listen %s ssl http2;
	ssl_protocols TLSv1.3;
	ssl_certificate cert.pem;
	ssl_certificate_key key.pem;
	location = /status { stub_status; }
	location / { return 200 '%s'; }
	location /tribunal/ { return 200 '%s'; }
}`

// An nginx gives fixed answers at three addresses, and counts the requests.
type nginx struct{ plain, tls, http2 string }

// nginxLine gives the command line of an nginx with these directives.
func (b *bench) nginxLine(name, directives string) string {
	b.write(name+".conf", fmt.Sprintf(nginxConfig, name, directives))
	return "nginx -e stderr -p ./ -c " + name + ".conf"
}

// newNginx also gives the command line that starts it.
func (b *bench) newNginx() (n nginx, line string) {
	// The standard library's test certificate names 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key := must.Get(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))
	b.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	b.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	n = nginx{freeAddress(), freeAddress(), freeAddress()}
	return n, b.nginxLine("server", fmt.Sprintf(nginxServer, n.plain, n.tls, n.http2, b.parity.Reply, b.tribunal.Reply))
}

// withNginx does nothing if nginx is not installed.
func (b *bench) withNginx(use func(nginx)) {
	if b.installed("nginx") {
		n, line := b.newNginx()
		b.serve(b.serverCore, line, n.plain, func() { use(n) })
	}
}

// requests is how many it has had, other than this one.
func (n nginx) requests() float64 {
	var ignored, requests float64
	must.Get(fmt.Sscanf(get(n.plain+"/status"), "Active connections: %f\nserver accepts handled requests\n %f %f %f",
		&ignored, &ignored, &ignored, &requests))
	return requests - 1
}

func get(address string) string {
	response, err := http.Get("http://" + address)
	must.Do(err)
	defer response.Body.Close()
	return string(must.Get(io.ReadAll(response.Body)))
}

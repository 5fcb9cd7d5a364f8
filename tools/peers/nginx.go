//go:build linux

package main

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/jevprobe/probe/internal/wire"
)

const nginxConfig = `daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 1024; }
http {
	access_log off;
	keepalive_requests 1000000000;
	default_type application/json;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	server {
		listen %s;
		listen %s ssl;
		listen %s ssl http2;
		ssl_protocols TLSv1.3;
		ssl_certificate cert.pem;
		ssl_certificate_key key.pem;
		location = /status { stub_status; }
		location / { return 200 '%s'; }
		location /tribunal/ { return 200 '%s'; }
	}
}
`

// An nginx gives fixed answers, and counts the requests.
type nginx struct {
	*process
	plain, tls, http2 string // addresses
}

func (b *bench) startNginx() (*nginx, error) {
	n := &nginx{}
	if err := freeAddresses(&n.plain, &n.tls, &n.http2); err != nil {
		return nil, err
	}
	// The standard library's test certificate names 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err := errors.Join(err, b.write(map[string]string{
		"nginx.conf": fmt.Sprintf(nginxConfig, n.plain, n.tls, n.http2, b.parity.Reply, b.tribunal.Reply),
		"cert.pem":   string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
		"key.pem":    string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	})); err != nil {
		return nil, err
	}
	n.process, err = b.serve(n.plain, "nginx -e stderr -p ./ -c nginx.conf")
	return n, err
}

// requests is how many it has had, other than this one.
func (n *nginx) requests() (float64, error) {
	response, err := http.Get("http://" + n.plain + "/status")
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body) // a part of it does not scan
	var ignored, requests float64
	_, err = fmt.Sscanf(string(page), "Active connections: %f\nserver accepts handled requests\n %f %f %f",
		&ignored, &ignored, &ignored, &requests)
	return requests - 1, err
}

func endpoint(base string) string { return base + wire.Vercel.Path }

func freeAddresses(addresses ...*string) error {
	for _, address := range addresses {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer listener.Close()
		*address = listener.Addr().String()
	}
	return nil
}

// serve starts a server on its core, and waits until it listens.
func (b *bench) serve(address, line string) (*process, error) {
	return b.serveOn(b.serverCore, address, line)
}

func (b *bench) serveOn(core, address, line string) (*process, error) {
	p, err := b.start(core, line)
	if err != nil {
		return nil, err
	}
	for range 1000 {
		if conn, err := net.Dial("tcp", address); err == nil {
			return p, conn.Close()
		}
		time.Sleep(10 * time.Millisecond)
	}
	_, err = p.stop()
	return nil, errors.Join(fmt.Errorf("%s did not listen", line), err)
}

package testservers

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/need"
)

const nginxConfig = `daemon off;
master_process off;
pid nginx.pid;
error_log stderr crit;
events { worker_connections 1024; }
http {
	access_log off;
	keepalive_requests 1000000;
	client_body_buffer_size 256k;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	limit_req_zone $server_port zone=requests:1m rate=%dr/s;
	limit_conn_zone $server_port zone=connections:1m;
	server { listen %s; location / { %s proxy_pass %s; } }
}
`

// BehindNginx is Listen with real nginx in front. Its directives may use the
// zones "requests", which has this rate a second, and "connections".
func (s Server) BehindNginx(tb testing.TB, rate int, directives string) string {
	need.Program(tb, "nginx")
	upstream := strings.TrimSuffix(s.Listen(tb), Path)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	dir, address := tb.TempDir(), free.Addr().String()
	_ = free.Close() // it only found a port
	config := fmt.Appendf(nil, nginxConfig, rate, address, directives, upstream)
	if err := os.WriteFile(filepath.Join(dir, "nginx.conf"), config, 0o600); err != nil {
		tb.Fatal(err)
	}
	cmd := exec.Command("nginx", "-e", "stderr", "-p", dir, "-c", "nginx.conf")
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	for range 500 {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			return "http://" + address + Path
		}
		time.Sleep(20 * time.Millisecond)
	}
	tb.Fatal("nginx did not start")
	return ""
}

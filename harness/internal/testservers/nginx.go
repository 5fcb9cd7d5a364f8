package testservers

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/need"
)

const nginxConfig = `daemon off;
pid nginx.pid;
error_log stderr crit;
events { worker_connections 4096; }
http {
	access_log off;
	keepalive_requests 1000000;
	client_body_buffer_size 256k;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	%s
	server { listen %s %s }
}
`

// Nginx runs real nginx until the test ends, and returns its address. server is what follows the address in its
// one server, and shared is what comes before that server.
func Nginx(tb testing.TB, shared, server string) string {
	need.Program(tb, "nginx")
	// It inherits the socket, so there is no port to race for and no start to wait for.
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0")).(*net.TCPListener)
	defer listener.Close()
	socket, dir := must.Get(listener.File()), tb.TempDir()
	defer socket.Close()
	config := fmt.Appendf(nil, nginxConfig, shared, listener.Addr(), server)
	must.Do(os.WriteFile(filepath.Join(dir, "nginx.conf"), config, 0o600))
	cmd := exec.Command("nginx", "-e", "stderr", "-p", dir, "-c", "nginx.conf")
	cmd.Env, cmd.ExtraFiles, cmd.Stderr = []string{"NGINX=3;"}, []*os.File{socket}, os.Stderr
	must.Do(cmd.Start())
	tb.Cleanup(func() { _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait() })
	return listener.Addr().String()
}

// BehindNginx is Listen with real nginx in front. Its directives may use the
// zones "requests", which has this rate a second, and "connections".
func (s Server) BehindNginx(tb testing.TB, rate int, directives string) string {
	zones := fmt.Sprintf("limit_req_zone $server_port zone=requests:1m rate=%dr/s;", rate) +
		"limit_conn_zone $server_port zone=connections:1m;"
	upstream := strings.TrimSuffix(s.Listen(tb), Path)
	return "http://" + Nginx(tb, zones, fmt.Sprintf("; location / { %s proxy_pass %s; }", directives, upstream)) + Path
}

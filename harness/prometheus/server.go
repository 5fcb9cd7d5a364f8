package prometheus

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"
)

// Scrapers must not take the descriptors that the load needs.
const (
	maxConnections = 16
	patience       = 10 * time.Second
)

// ParseAddress reads HOST:PORT. A port with no host is on loopback only.
func ParseAddress(text string) (string, error) {
	full := text
	if !strings.Contains(text, ":") {
		full = ":" + text
	}
	host, port, err := net.SplitHostPort(full)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", fmt.Errorf("the address is %.60q; want a port or a host and a port, such as 9464 or 0.0.0.0:9464", text)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

// A Server is a record.Sink that serves the run's metrics, and the process's own.
type Server struct {
	*metrics
	URL    string
	server *http.Server
	done   chan struct{}
}

// Listen serves at an address from ParseAddress, until Close.
func Listen(address string) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	m := newMetrics()
	m.registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	s := &Server{
		metrics: m, URL: "http://" + listener.Addr().String() + "/metrics", done: make(chan struct{}),
		server: &http.Server{Handler: mux, ReadTimeout: patience, WriteTimeout: patience},
	}
	go func() {
		defer close(s.done)
		_ = s.server.Serve(netutil.LimitListener(listener, maxConnections)) // it ends with Close
	}()
	return s, nil
}

// Close gives a scrape that is under way a moment to finish.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.server.Shutdown(ctx) // Close deals with what is left
	_ = s.server.Close()
	<-s.done
}

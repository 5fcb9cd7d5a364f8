package prometheus

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
)

// Scrapers must not take the descriptors that the load needs.
const (
	maxConnections = 16
	patience       = 10 * time.Second
)

// parseAddress reads HOST:PORT. A port with no host is on loopback only.
func parseAddress(text string) (string, error) {
	full := text
	if !strings.Contains(text, ":") {
		full = ":" + text
	}
	host, port, err := net.SplitHostPort(full)
	_, portErr := strconv.ParseUint(port, 10, 16)
	if err != nil || portErr != nil {
		return "", setting.Metrics.Wrap(fmt.Errorf("the address is %.60q; "+
			"want a port or a host and a port, such as 9464 or 0.0.0.0:9464", text))
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

// Output serves a run's metrics, and the process's own, at HOST:PORT while the run lasts. A port alone is on
// loopback. listening, unless it is nil, is told the URL before any traffic.
func Output(address string, listening func(url string)) harness.Output {
	return &server{address: address, listening: listening}
}

type server struct {
	address   string
	listening func(url string)

	*metrics
	http    *http.Server
	serving sync.WaitGroup
}

func (s *server) Check(*record.Run) error {
	_, err := parseAddress(s.address)
	return err
}

func (s *server) Open(*record.Run, func(error)) error {
	address, err := parseAddress(s.address)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return setting.Metrics.Wrap(err)
	}
	s.metrics = newMetrics()
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", s.metrics)
	s.http = &http.Server{Handler: mux, ReadTimeout: patience, WriteTimeout: patience}
	s.serving.Go(func() { _ = s.http.Serve(netutil.LimitListener(listener, maxConnections)) }) // it ends with Close
	if s.listening != nil {
		s.listening("http://" + listener.Addr().String() + "/metrics")
	}
	return nil
}

// Close gives a scrape that is under way a moment to finish.
func (s *server) Close() (warning string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.http.Shutdown(ctx) // Close deals with what is left
	_ = s.http.Close()
	s.serving.Wait()
	return "", nil
}

package testservers

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"time"
)

// Path is where a server speaks TypeSafe's wire.
const Path = "/v1/systemone"

// Listen serves on loopback until the test ends, and returns the URL to give as a target.
func (s Server) Listen(tb testing.TB) string {
	server := httptest.NewServer(s.handler())
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL + Path
}

// handler starts the server on the real clock.
func (s Server) handler() http.Handler {
	var turn sync.Mutex
	started := time.Now()
	r := s.start(clock{func() time.Duration { return time.Since(started) }, func(d time.Duration, fn func()) {
		if d == 0 {
			fn()
			return
		}
		time.AfterFunc(d, func() {
			turn.Lock()
			defer turn.Unlock()
			fn()
		})
	}})
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // a part of one is no JSON
		reply, questions, tokens, err := s.answer(body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ended := make(chan [2]int, 1)
		turn.Lock()
		r.take(questions, tokens, func(status, retryAfter int) { ended <- [2]int{status, retryAfter} })
		turn.Unlock()
		select {
		case <-request.Context().Done():
		case end := <-ended:
			w.Header().Set("Content-Type", "application/json")
			if end[1] > 0 {
				w.Header().Set("Retry-After", strconv.Itoa(end[1]))
			}
			if end[0] != http.StatusOK {
				reply = []byte(refusal)
			}
			w.WriteHeader(end[0])
			_, _ = w.Write(reply) // the client may have left
		}
	})
}

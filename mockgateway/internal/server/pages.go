package server

import (
	json "github.com/goccy/go-json"
	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/internal/wire"
)

// page answers a request that is no attempt.
func (s *Server) page(method, path string) (page []byte, _ *wire.Refusal) {
	switch path {
	case "/health":
		page = []byte(`{"status":"ok"}`)
	case "/counts":
		page, _ = json.Marshal(s.Counts()) // numbers and strings cannot fail
	case "/v1/models", "/typesafe/v1/models":
		page = []byte(`{"models":[{"name":"jev-latest","description":"A mock of Jev","release_date":"2026-09-01"}]}`)
	default:
		if wire.At(path) != nil {
			return nil, wire.NewRefusal(405, "This path takes POST.")
		}
		return nil, wire.NewRefusal(404, "No such path. Post to one of "+wire.Paths(wire.All)+".")
	}
	if method != fasthttp.MethodGet && method != fasthttp.MethodHead {
		return nil, wire.NewRefusal(405, "This path takes GET.")
	}
	return page, nil
}

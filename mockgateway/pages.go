package mockgateway

import (
	json "github.com/goccy/go-json"
	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/jev"
)

// page answers a request that is no attempt.
func (s *Server) page(method, path string) ([]byte, *jev.Refusal) {
	var page []byte
	switch path {
	case "/health":
		page = []byte(`{"status":"ok"}`)
	case "/counts":
		page, _ = json.Marshal(s.Counts()) // numbers and strings cannot fail
	case "/v1/models", "/typesafe/v1/models":
		page = []byte(`{"models":[{"name":"` + jev.WireE.Model + `","description":"A mock of Jev","release_date":"2026-09-01"}]}`)
	default:
		if wireAt([]byte(path)) != nil {
			return nil, jev.NewRefusal(405, "This path takes POST.")
		}
		return nil, jev.NewRefusal(404, "No such path. Post to /v1/evaluate, /v1/systemone, /typesafe/v1/systemone, /v4/ai/evaluation-model or /v4/ai/decision-model.")
	}
	if method != fasthttp.MethodGet && method != fasthttp.MethodHead {
		return nil, jev.NewRefusal(405, "This path takes GET.")
	}
	return page, nil
}

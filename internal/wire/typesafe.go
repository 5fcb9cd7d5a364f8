package wire

import (
	"cmp"
	"regexp"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

// TypeSafe is the wire of TypeSafe's own API, which self-hosted servers copy.
var TypeSafe = &Wire{
	Name: "typesafe", Path: "/v1/systemone", Model: latestAlias, Preset: typeSafePreset,
	IDHeader: "X-Typesafe-Request-Id",
	spelling: typeSafeSpelling, models: regexp.MustCompile(`^` + typeSafeNames + `$`), strict: true,
	AppendReply: appendTypeSafeReply, AppendRefusal: appendTypeSafeRefusal,
}

const (
	typeSafePreset = "typesafe-sdk"
	latestAlias    = "jev-latest"
	latestModel    = "jev-1.14.0" // since October 2026
	typeSafeNames  = `jev-(latest|preview|\d+(\.\d+)*)`
)

var typeSafeSpelling = &spelling{
	boolean: "noul", probability: "noul", snakeCase: true, confidence: true, legend: true, rounding: toHundredths,
}

func appendTypeSafeReply(dst []byte, r *jev.Request, reply *gateway.Reply, _ Stamp) []byte {
	model := reply.Model
	if model == latestAlias {
		model = latestModel
	}
	return append(typeSafeSpelling.appendAnswersAndUsage(openReply(dst, model), r, reply), "}}"...)
}

func appendTypeSafeRefusal(dst []byte, r *Refusal) (body []byte, status int) {
	return append(append(append(dst, `{"detail":`...), r.detail...), '}'), cmp.Or(r.detailStatus, r.Status)
}

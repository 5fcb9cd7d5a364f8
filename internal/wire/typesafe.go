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
	IDHeader: "X-Typesafe-Request-Id", version: latestModel,
	spelling: typeSafeSpelling, models: regexp.MustCompile(`^` + typeSafeNames + `$`), strict: true,
	endReply: endTypeSafeReply, AppendRefusal: appendTypeSafeRefusal,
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

func endTypeSafeReply(dst []byte, _ *jev.Request, _ *gateway.Reply, _ Stamp) []byte {
	return append(dst, "}}"...)
}

func appendTypeSafeRefusal(dst []byte, r *Refusal) (body []byte, status int) {
	return append(append(append(dst, `{"detail":`...), r.detail...), '}'), cmp.Or(r.detailStatus, r.Status)
}

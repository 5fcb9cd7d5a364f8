package wire

import (
	"regexp"
	"strconv"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

// OpenRouter's wires. Both take TypeSafe's body with further fields, such as session_id, and state the cost.
var (
	// OpenRouter is its decisions endpoint.
	OpenRouter = &Wire{
		Name: "openrouter", Path: "/api/alpha/decisions", Model: openRouterModel, Preset: typeSafePreset,
		spelling: typeSafeSpelling, models: regexp.MustCompile(`^~?typesafe/` + openRouterNames + `$`),
		endReply: endOpenRouterReply, AppendRefusal: appendOpenRouterRefusal,
	}
	// OpenRouterTypeSafe is for TypeSafe's SDK. To a client it is the wire TypeSafe.
	OpenRouterTypeSafe = &Wire{
		Name: "openrouter-typesafe", Path: "/api/v1/systemone", Model: openRouterModel, servedOnly: true,
		spelling: typeSafeSpelling, models: regexp.MustCompile(`^(~?typesafe/)?` + openRouterNames + `$`),
		endReply: endOpenRouterReply, AppendRefusal: appendOpenRouterRefusal,
	}
)

const (
	openRouterModel = "typesafe/jev-1.13"
	openRouterNames = typeSafeNames + `(-\d{8})?` // a version may have its date
)

func endOpenRouterReply(dst []byte, _ *jev.Request, reply *gateway.Reply, stamp Stamp) []byte {
	dst = appendDollars(append(dst, `,"cost":`...), reply.Cost)
	dst = strconv.AppendUint(append(dst, `},"provider":"TypeSafe","id":"gen-mock`...), stamp.ID, 10)
	return append(dst, `"}`...)
}

func appendOpenRouterRefusal(dst []byte, r *Refusal) (body []byte, status int) {
	dst = strconv.AppendInt(append(dst, `{"error":{"code":`...), int64(r.Status), 10)
	return append(appendQuoted(append(dst, `,"message":`...), r.Message), "}}"...), r.Status
}

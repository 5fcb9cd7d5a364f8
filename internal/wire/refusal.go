package wire

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/jevprobe/probe/jev"
)

// A Refusal is an error as a server sends it. Each wire has its own words for it.
type Refusal struct {
	Status  int
	Message string // the gateway's

	kind  string // the gateway's error.type
	extra string // further members of the gateway's error, each after a comma

	detail       string // TypeSafe's detail, as JSON
	detailStatus int    // TypeSafe's status, where it differs
	upstream     bool   // it is the provider's, so a gateway passes the detail on
}

// The services' own words.
const (
	unavailable = "Service temporarily unavailable. Please try again shortly."
	overloaded  = "We are currently experiencing high traffic and cannot process your request. Please try again later."
	highDemand  = "The upstream provider is currently experiencing high demand. Please retry shortly."
	rateLimited = "Rate limit exceeded"
	tooLong     = `{"error_type":"max_tokens_exceeded"}`
	badKey      = "Authentication failed. Check that your Vercel credential is valid and has access to AI Gateway."
	wrongKey    = "Cannot authenticate with the server. Please check your API key and try again."
	noVersion   = "Unsupported gateway protocol version"
	noKey       = "Must supply an API key! Check your request and try again."
)

// The refusals that are not the usual one of their status.
var (
	TooManyTokens     = &Refusal{Status: 400, kind: "AI_APICallError", Message: tooLong, detail: tooLong, upstream: true}
	TokenRateExceeded = &Refusal{Status: 429, kind: "rate_limit_exceeded", Message: highDemand,
		detail: refusals[429].detail, upstream: true}
	noProtocolVersion = &Refusal{Status: 400, kind: "invalid_request_error", Message: noVersion,
		detail: detailOf("api_usage_error", noVersion), extra: `,"code":400`}
)

var refusals = map[int]*Refusal{
	401: {Status: 401, kind: "authentication_error", Message: badKey,
		detail: detailOf("authentication_error", wrongKey)},
	402: {Status: 402, kind: "quota_for_entity_exceeded", Message: "The budget is spent.",
		detail: detailOf("billing_error", "No credit is left.")},
	403: {Status: 403, kind: "authentication_error", Message: "Forbidden",
		detail: detailOf("authentication_error", noKey)},
	429: {Status: 429, kind: "rate_limit_exceeded", Message: rateLimited,
		detail: detailOf("rate_limit_error", rateLimited)},
	503: {Status: 503, kind: "service_unavailable_error", Message: unavailable,
		detail: detailOf("service_unavailable_error", unavailable),
		extra:  `,"param":{"error":"` + unavailable + `","type":"service_unavailable_error","statusCode":503}`},
	529: {Status: 529, kind: "AI_APICallError", Message: overloaded, detail: detailOf("system_overloaded", overloaded),
		upstream: true},
}

// RefusalOf returns the service's usual error with this status.
func RefusalOf(status int) *Refusal {
	if r, ok := refusals[status]; ok {
		return r
	}
	return NewRefusal(status, strings.TrimSpace(fmt.Sprint("Error ", status, " ", http.StatusText(status))))
}

// NewRefusal returns an error in the wires' shapes, with a message of the caller's.
func NewRefusal(status int, message string) *Refusal {
	kind, detail := "invalid_request_error", "api_usage_error"
	if status >= 500 {
		kind, detail = "internal_server_error", "api_error"
	}
	return &Refusal{Status: status, kind: kind, Message: message, detail: detailOf(detail, message)}
}

// UnknownModel is the error for a model that is not served.
func UnknownModel(name string) *Refusal {
	r := NewRefusal(404, fmt.Sprintf("Unknown model: %.200s", name))
	r.kind, r.detailStatus = "model_not_found", 400
	return r
}

// invalid is a request that is wrong in a way that TypeSafe does not spell out.
func invalid(format string, args ...any) *Refusal {
	r := NewRefusal(400, fmt.Sprintf("Invalid request: %.300s", fmt.Sprintf(format, args...)))
	r.detail = detailOf("api_usage_error", "Invalid request.")
	return r
}

// missing is a field that is absent, null or empty. TypeSafe echoes the request, which must be JSON.
func missing(field string, request []byte) *Refusal {
	r := invalid("%s is missing or empty", field)
	r.detailStatus = 422
	r.detail = fmt.Sprintf(`[{"type":"missing","loc":["body","%s"],"msg":"Field required","input":%s}]`, field, request)
	return r
}

func badCriteria(id string, t jev.Type, count int) *Refusal {
	var message string
	switch {
	case t == jev.Boolean:
		message = "Noul question must have criteria or instructions: " + id
	case t == jev.Choice && count == 0:
		message = "Choice question must have at least one choice: " + id
	case t == jev.Choice:
		message = "Too many choices. Must have at most 255 choices."
	case count == 0:
		message = "Score question must have at least one level: " + id
	default:
		message = "Too many score levels. Must have at most 10 levels."
	}
	r := NewRefusal(400, message)
	r.detail, r.upstream = string(appendQuoted(nil, message)), true
	return r
}

func detailOf(kind, message string) string {
	return `{"error_type":"` + kind + `","message":` + string(appendQuoted(nil, message)) + "}"
}

package trace

import (
	"cmp"
	"net/http"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// An Error is a failure in jevchain's terms. Path is the span in which it began.
type Error struct {
	Name    string `json:"name"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Status  int    `json:"status,omitempty"`
	NodeID  string `json:"nodeId,omitempty"`
	Path    string `json:"path,omitempty"`
}

type errorKind struct{ name, code string }

var (
	authError       = errorKind{"JevAuthError", "auth_error"}
	validationError = errorKind{"JevValidationError", "validation_error"}
	timeoutError    = errorKind{"JevTimeoutError", "timeout"}
	connectionError = errorKind{"JevConnectionError", "connection_error"}
	responseError   = errorKind{"JevResponseError", "bad_response"}

	kindByCause = map[string]errorKind{
		"400": validationError, "422": validationError, "401": authError, "403": authError,
		"429": {"JevRateLimitError", "rate_limited"}, "529": {"JevOverloadedError", "overloaded"},

		string(gateway.Timeout): timeoutError, record.Deadline: timeoutError, ending.StepTimeout: timeoutError,
		string(gateway.BadResponse): responseError, record.InvalidAnswer: responseError, dispatch.Refusal: responseError,
		string(gateway.Unreachable): connectionError, string(gateway.Untrusted): connectionError,
		string(gateway.Broken): connectionError,
		string(gateway.Stale):  connectionError, string(gateway.Exhausted): connectionError,

		record.NoQuestions: {"NodeError", "no_questions"}, ending.BadCode: {"NodeError", "code_error"},
		ending.BadState: {"NodeError", "bad_state"}, ending.TreeLimit: {"NodeError", "tree_limit"},
		ending.NoOutcome: {"PolicyError", "no_outcome"}, ending.MemoryLimit: {"NodeError", "memory_limit"},
	}
)

func newError(cause string, status int, message string) *Error {
	kind, known := kindByCause[cause]
	switch {
	case known:
	case status >= http.StatusInternalServerError:
		kind = errorKind{"JevServerError", "server_error"}
	default:
		kind = errorKind{"JevApiError", "api_error"}
	}
	if status < http.StatusMultipleChoices {
		status = 0
	} else {
		message = cmp.Or(message, "HTTP "+cause)
	}
	return &Error{Name: kind.name, Code: kind.code, Message: cmp.Or(message, cause), Status: status}
}

// ErrorOf is why a span failed or was cancelled, or nil.
func ErrorOf(t *scenarios.Trace, s *scenarios.Span) *Error {
	switch s.Outcome {
	case record.Cancelled:
		return &Error{Name: "CancelledError", Code: "cancelled",
			Message: "cancelled, because " + t.Stopped.Path + " failed"}
	case record.Failed:
	default:
		return nil
	}
	e := newError(t.Cause, 0, t.Message)
	for _, c := range t.Stopped.Calls {
		r := c.Result
		if r != nil && !r.OK {
			e = newError(r.Cause, r.Status, r.Message)
		}
	}
	e.NodeID, e.Path = t.Stopped.ID, t.Stopped.Path
	return e
}

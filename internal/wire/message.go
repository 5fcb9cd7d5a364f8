package wire

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/setting"
)

// failureMessage finds the reason in the body of a failure, whichever gateway or proxy wrote it.
func failureMessage(status int, body []byte) string {
	if status/100 == 3 {
		return fmt.Sprintf("the target redirects, and probe follows no redirect: give %s the final URL", setting.Target)
	}
	message := reasonIn(body, 3)
	if message != "" {
		return message
	}
	title := htmlTitle.FindSubmatch(body)
	if title != nil {
		return string(title[1])
	}
	return bodyText(body)
}

var htmlTitle = regexp.MustCompile(`(?i)<title>\s*([^<]+)</title>`)

// reasonIn searches a JSON value, so many levels deep, in the places where the wires put a reason.
func reasonIn(value jsontext.Value, depth int) string {
	if depth == 0 {
		return ""
	}
	switch value.Kind() {
	case '"':
		text, _ := jsontext.AppendUnquote(nil, value)
		return string(text)
	case '[':
		return fieldReasons(value)
	case '{':
		var fields struct {
			Error     json.RawMessage `json:"error"`
			Message   json.RawMessage `json:"message"`
			Detail    json.RawMessage `json:"detail"`
			ErrorType json.RawMessage `json:"error_type"`
		}
		if json.Unmarshal(value, &fields) != nil {
			return ""
		}
		within := func(field []byte) string { return reasonIn(field, depth-1) }
		return cmp.Or(within(fields.Error), within(fields.Message), within(fields.Detail), within(fields.ErrorType))
	}
	return ""
}

// fieldReasons joins TypeSafe's list of faults in a request. It leaves out the input that each echoes.
func fieldReasons(list []byte) string {
	var faults []struct {
		Place   []any  `json:"loc"`
		Message string `json:"msg"`
	}
	_ = json.Unmarshal(list, &faults) // what does not fit has no message
	var reasons []string
	for _, f := range faults {
		if f.Message != "" && len(f.Place) > 0 {
			f.Message = fmt.Sprint(f.Place[len(f.Place)-1], ": ", f.Message)
		}
		if f.Message != "" {
			reasons = append(reasons, f.Message)
		}
	}
	return strings.Join(reasons, "; ")
}

// bodyText is the start of a body.
func bodyText(body []byte) string {
	body = bytes.TrimSpace(body)
	return cmp.Or(string(body[:min(len(body), 1024)]), "the body is empty")
}

package value

import (
	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/jev"
)

// AppendJSON appends v as compact JSON.
func AppendJSON(dst []byte, v any) (_ []byte, err error) {
	if len(dst) > int(MaxSize) {
		return nil, ErrTooLarge
	}
	switch v := v.(type) {
	case *Raw:
		return append(dst, v.JSON...), nil
	case Lazy:
		return AppendJSON(dst, v.Expand())
	case map[string]any:
		return AppendJSON(dst, Sorted(v))
	case string:
		dst, _ = jsontext.AppendQuote(dst, v) // it replaces invalid UTF-8, its only error
		return dst, nil
	case *Object:
		return appendMembers(dst, "{}", v.Keys, v.Values)
	case []any:
		return appendMembers(dst, "[]", nil, v)
	}
	text, err := json.MarshalWithOption(v, json.DisableHTMLEscape())
	return append(dst, text...), err
}

func appendMembers(dst []byte, brackets string, keys []string, values []any) (_ []byte, err error) {
	dst = append(dst, brackets[0])
	for i, v := range values {
		if i > 0 {
			dst = append(dst, ',')
		}
		if keys != nil {
			dst, _ = jsontext.AppendQuote(dst, keys[i])
			dst = append(dst, ':')
		}
		if dst, err = AppendJSON(dst, v); err != nil {
			return nil, err
		}
	}
	return append(dst, brackets[1]), nil
}

// AppendText appends a string as it is, null as nothing, and the rest as JSON.
func AppendText(dst []byte, v any) ([]byte, error) {
	if raw, ok := v.(*Raw); ok && (raw.JSON[0] == '"' || raw.JSON[0] == 'n') {
		v = raw.Expand()
	}
	switch v := v.(type) {
	case nil:
		return dst, nil
	case string:
		if len(dst)+len(v) > int(MaxSize) {
			return nil, ErrTooLarge
		}
		return append(dst, v...), nil
	}
	return AppendJSON(dst, v)
}

// IsNull reports whether v is null or missing.
func IsNull(v any) bool {
	raw, ok := v.(*Raw)
	return v == nil || ok && raw.JSON == "null"
}

// AsState returns v in a form that knows the state that it is.
func AsState(v any) (*Raw, error) {
	switch v := v.(type) {
	case string:
		state := jev.TextState(v)
		return &Raw{JSON: state.JSON, State: state}, nil
	case *Raw:
		var err error
		if v.State.JSON == "" {
			v.State, err = jev.ParseState([]byte(v.JSON))
		}
		return v, err
	}
	text, err := AppendJSON(nil, v)
	if err != nil {
		return nil, err
	}
	return AsState(&Raw{JSON: string(text)})
}

package casefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// stateOf applies the rule for the state: what Options.State names, or else "state_file" or "state", or else the rest.
func (l *loader) stateOf(r *row) jev.State {
	file, parts, whole := l.text(r.file), r.named, len(r.named) == 1
	if parts == nil {
		parts, whole = l.defaultState(r, file)
	}
	if whole || r.named != nil {
		for _, m := range r.rest {
			if m != parts[0] {
				remember(&l.leftOut, m.Key)
			}
		}
	}
	hasValue := slices.ContainsFunc(parts, func(m *document.Node) bool { return m.Filled() != nil })
	switch {
	case hasValue && file != "":
		l.failf(r.Line, `the case has both a "state_file" and a state; remove one`)
	case file != "":
		state, err := l.stateFile(file)
		if err != nil {
			l.failf(r.Line, "state_file %.200q: %w", file, err)
		}
		l.files[file] = state
		return state
	case !hasValue:
		l.failf(r.Line, "the case has no state: it has %s; fill it in, or say with %s what to send%s",
			present.Quoted(filledKeys(r.Node)), setting.State, l.ifTimed())
		return jev.State{}
	}
	state, err := l.encode(parts, whole)
	l.stateBytes += textfile.Size(len(state.JSON))
	switch {
	case err != nil:
		l.failf(r.Line, "%w", err)
	case textfile.Size(len(state.JSON)) > maxState:
		l.failf(r.Line, "the state is larger than the limit of %v", maxState)
	case l.stateBytes > maxFile:
		l.failf(r.Line, "the states together are larger than the limit of %v; split the file", maxFile)
	}
	return state
}

func filledKeys(n *document.Node) []string {
	members, _ := n.Members()
	filled := slices.DeleteFunc(slices.Clone(members), func(m *document.Node) bool { return m.Filled() == nil })
	return document.Keys(filled)
}

// defaultState returns the fields that are sent. whole says that the only one is the state, not a key of it.
func (l *loader) defaultState(r *row, file string) (parts []*document.Node, whole bool) {
	state := r.Member("state")
	if !slices.Contains(r.rest, state) {
		state = nil // Options.Labels has named it
	}
	whole = state != nil || file != ""
	if len(l.set.Cases) == 0 {
		l.hasStateKey = whole
	}
	isOther := func(m *document.Node) bool { return m != state && m.Filled() != nil }
	switch {
	case l.table == nil && whole != l.hasStateKey:
		l.failf(r.Line, `the case has %s, and only one of it and the case on line %d has a "state"; `+
			"give both the same keys, or say with %s what to send",
			present.Quoted(keysOf(r.Node)), l.set.Cases[0].line, setting.State)
	case !whole:
		return r.rest, false
	case l.table != nil && file == "" && slices.ContainsFunc(r.rest, isOther):
		// In a sheet, "State" is as often part of an address.
		l.failf(l.table.Line, "the column %q may be the whole state or a part of it; give %s, or %s",
			state.Key, stateFlag(state.Key), stateFlag(document.Keys(r.rest)...))
	}
	return []*document.Node{state}, true
}

// stateFlag is the setting that sends these fields, as it could be typed.
func stateFlag(names ...string) string {
	return typed(setting.State, strings.Join(names[:min(len(names), present.MostQuoted)], ","))
}

func typed(name setting.Name, value string) string {
	if strings.Trim(withoutDigits(strings.ToLower(value)), "abcdefghijklmnopqrstuvwxyz_-.,=") != "" {
		return fmt.Sprintf("%s %.400q", name, value)
	}
	return fmt.Sprintf("%s %.400s", name, value)
}

func (l *loader) encode(parts []*document.Node, whole bool) (jev.State, error) {
	if whole {
		m := parts[0]
		if l.table != nil {
			m = m.Unquote()
		}
		if m.Is(document.String) {
			text, _ := m.Text()
			return jev.TextState(text), nil
		}
		return jev.ParseState(m.JSON())
	}
	l.buf = append(l.buf[:0], '{')
	for i, m := range parts {
		if m == nil {
			l.buf = append(append(l.buf, l.field(l.State[i]).stateKey...), "null,"...)
			continue
		}
		if len(l.State) == 0 {
			remember(&l.sent, m.Key)
		}
		l.buf = append(l.table.appendValue(append(l.buf, l.field(m.Key).stateKey...), m), ',')
	}
	l.buf[len(l.buf)-1] = '}'
	return jev.ParseState(l.buf)
}

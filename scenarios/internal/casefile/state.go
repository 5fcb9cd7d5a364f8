package casefile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// stateOf applies the rule for the state: what Options.State names, or else "state_file" or "state", or else the rest.
func (l *loader) stateOf(r *row) (jev.State, error) {
	file, err := r.file.Text()
	if err != nil {
		return jev.State{}, err
	}
	parts, whole := r.named, len(r.named) == 1
	if parts == nil {
		if parts, whole, err = l.defaultState(r, file); err != nil {
			return jev.State{}, err
		}
	}
	if whole || r.named != nil {
		for _, m := range r.rest {
			if m != parts[0] {
				remember(&l.leftOut, m.Key)
			}
		}
	}
	hasValue := slices.ContainsFunc(parts, func(m *document.Node) bool { return filled(m) != nil })
	switch {
	case hasValue && file != "":
		return jev.State{}, r.Errorf(`the case has both a "state_file" and a state; remove one`)
	case file != "":
		state, err := l.files.read(filepath.Dir(l.Cases), file)
		if err != nil {
			return state, r.Errorf("state_file %.200q: %w", file, err)
		}
		return state, nil
	case !hasValue:
		return jev.State{}, r.Errorf("the case has no state: it has %s; fill it in, or say with %s what to send%s",
			present.Quoted(filledKeys(r.Node)), setting.State, l.ifTimed())
	}
	state, err := l.encode(parts, whole)
	l.stateBytes += textfile.Size(len(state.JSON))
	switch {
	case err != nil:
		err = r.Errorf("%w", err)
	case textfile.Size(len(state.JSON)) > maxState:
		err = r.Errorf("the state is larger than the limit of %v", maxState)
	case l.stateBytes > maxFile:
		err = r.Errorf("the states together are larger than the limit of %v; split the file", maxFile)
	}
	return state, err
}

func filledKeys(n *document.Node) []string {
	members, _ := n.Members()
	return namesOf(slices.DeleteFunc(slices.Clone(members), func(m *document.Node) bool { return filled(m) == nil }))
}

// defaultState returns the fields that are sent. whole says that the only one is the state, not a key of it.
func (l *loader) defaultState(r *row, file string) (parts []*document.Node, whole bool, err error) {
	state := r.Member("state")
	if !slices.Contains(r.rest, state) {
		state = nil // Options.Labels has named it
	}
	whole = state != nil || file != ""
	if len(l.lines) == 0 {
		l.hasStateKey = whole
	}
	isOther := func(m *document.Node) bool { return m != state && filled(m) != nil }
	switch {
	case l.table == nil && whole != l.hasStateKey:
		return nil, false, r.Errorf(`the case has %s, and only one of it and the case on line %d has a "state"; `+
			"give both the same keys, or say with %s what to send", present.Quoted(keysOf(r.Node)), l.lines[0], setting.State)
	case !whole:
		return r.rest, false, nil
	case l.table != nil && file == "" && slices.ContainsFunc(r.rest, isOther):
		// In a sheet, "State" is as often part of an address.
		return nil, false, l.errorf(l.table.Line, "the column %q may be the whole state or a part of it; give %s, or %s",
			state.Key, stateFlag(state.Key), stateFlag(namesOf(r.rest)...))
	}
	return []*document.Node{state}, true, nil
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
		value := parts[0]
		if l.table != nil {
			value = value.Unquote()
		}
		if value.Is(document.String) {
			text, _ := value.Text()
			return jev.TextState(text), nil
		}
		return jev.ParseState(value.JSON())
	}
	l.buf = append(l.buf[:0], '{')
	text := l.buf
	for i, m := range parts {
		if m == nil {
			text = append(append(text, l.field(l.State[i]).stateKey...), "null,"...)
			continue
		}
		if len(l.State) == 0 {
			remember(&l.sent, m.Key)
		}
		text = append(l.table.appendValue(append(text, l.field(m.Key).stateKey...), m), ',')
	}
	text[len(text)-1] = '}'
	l.buf = text
	return jev.ParseState(text)
}

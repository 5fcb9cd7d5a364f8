package clients

import (
	"cmp"
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"text/template"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/stats"
)

//go:embed code.ts.tmpl
var source string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"ms":      func(d time.Duration) string { return strconv.FormatFloat(stats.Millis(d), 'f', -1, 64) },
		"retries": func(attempts int) int { return attempts - 1 },
	}).Parse(strings.ReplaceAll(source, "\r", "")))
})

// Code is TypeScript that gives the library these settings: its own options if they can, or else a wrapper of fetch.
func (l Library) Code(s dispatch.Settings) string {
	var code strings.Builder
	s = dispatch.AsPreset(s, l.Preset)
	data := struct {
		dispatch.Settings
		dispatch.Rules
		Wrapped bool
	}{s, dispatch.RulesOf(l.Preset), l.Own(s) != s}
	if err := templates().ExecuteTemplate(&code, cmp.Or(l.code, l.Preset), data); err != nil {
		panic(err) // the templates are built in
	}
	return strings.TrimSpace(code.String()) + "\n"
}

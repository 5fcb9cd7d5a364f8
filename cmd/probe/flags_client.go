package main

import (
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
)

func clientFlags(fs *pflag.FlagSet, o *client.Options) {
	for _, d := range dispatch.Declarations {
		flag := flagFor(d.In(o).Addr().Interface())
		if d.Name == setting.BatchWindow {
			flag = value(func(text string) (err error) {
				o.NoBatching, o.Window = strings.EqualFold(text, "off"), 0
				o.Batching = !o.NoBatching
				if o.Batching {
					o.Window, err = time.ParseDuration(text)
				}
				return want(err, "off, 0, or a time with its unit, such as 5ms")
			})
		}
		if d.CanBeOff() {
			flag = parsed(d.In(o).Addr().Interface().(*time.Duration), parseDurationOrOff)
		}
		fs.Var(flag, string(d.Name), d.Help)
	}
}

func flagFor(field any) pflag.Value {
	switch field := field.(type) {
	case *int:
		return positive(field, parseWhole)
	case **int:
		return optional(field, parseWhole)
	case *time.Duration:
		return positive(field, parseDuration)
	case **time.Duration:
		return optional(field, parseDuration)
	case **float64:
		return optional(field, parseShare)
	}
	return notEmpty(field.(*string))
}

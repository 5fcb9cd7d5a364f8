package main

import "github.com/jevprobe/probe/internal/setting"

// The libraries name settings, and only the command knows that they are flags.
func init() {
	setting.Spell = func(n setting.Name) string {
		if len(n) == 1 {
			return "-" + string(n)
		}
		return "--" + string(n)
	}
}

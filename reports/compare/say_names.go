package compare

import (
	"fmt"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
)

// Label is the variant's values without their flags, for a table or a plot.
func (v *Variant) Label() string {
	if len(v.Settings) == 0 {
		return present.Plain(v.Name)
	}
	return v.join(", ", func(s Setting) string { return s.Value })
}

// flags is the variant as a user would type it.
func (v *Variant) flags() string {
	if len(v.Settings) == 0 {
		return v.Name
	}
	return v.join(" ", func(s Setting) string {
		if s.Value == "true" || s.Value == "false" {
			return fmt.Sprintf("%s=%s", setting.Name(s.Flag), s.Value)
		}
		return fmt.Sprintf("%s %s", setting.Name(s.Flag), s.Value)
	})
}

func (v *Variant) join(separator string, write func(Setting) string) string {
	var parts []string
	for _, s := range v.Settings {
		parts = append(parts, write(s))
	}
	return present.Plain(strings.Join(parts, separator))
}

// Varied names what differs between the variants, such as "batch-window".
func (c *Comparison) Varied() string {
	first := c.Variants[0]
	if len(first.Settings) > 0 {
		return first.join(", ", func(s Setting) string { return s.Flag })
	}
	return "variant"
}

// names lists the first few variants.
func names(variants []*Variant) string {
	var all []string
	for _, v := range variants {
		all = append(all, v.Name)
	}
	return firstFew(all, 5)
}

func firstFew(items []string, most int) string {
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("%d more", len(items)-most))
	}
	return present.List(items)
}

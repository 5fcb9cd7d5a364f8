package document

import (
	"bytes"
	"cmp"
	"regexp"
)

// These name the usual slips of a file that was typed or pasted, where the
// parser's own words would not. They run only after it has refused the file.

const quoteHole = `put text that starts with {{ in quotes, as in "{{input.name}}"`

type slip struct {
	pattern *regexp.Regexp
	cause   string
}

var (
	fence        = slip{regexp.MustCompile("^```"), "remove the Markdown code fence"}
	noBreakSpace = slip{regexp.MustCompile(`^ *\x{a0}|^[^:]*:\x{a0}`), "there is a no-break space on this line or the one above; type a plain space"}

	jsonSlips = []slip{
		fence,
		{regexp.MustCompile(`^/[/*]`), "it cannot have comments"},
		{regexp.MustCompile(`^,\s*[]}]`), "it cannot have a comma after the last item"},
		{regexp.MustCompile(`^['“”]`), `text goes in straight double quotes`},
		{regexp.MustCompile(`^-?(NaN|Infinity)`), "it has no NaN or Infinity; write null"},
	}
	yamlSlips = []slip{
		fence,
		{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
		noBreakSpace,
		{regexp.MustCompile(`^[^"']*[:-] +\{\{`), quoteHole},
	}
)

func findSlip(slips []slip, text []byte) string {
	for _, s := range slips {
		if s.pattern.Match(text) {
			return s.cause
		}
	}
	return ""
}

// JSONSlip returns the cause of a fault at this offset of invalid JSON, or "".
func JSONSlip(text []byte, offset int) string {
	return findSlip(jsonSlips, text[min(offset, len(text)):])
}

// yamlSlip returns the cause of a fault on this line, or "". A key with no plain space after it is noticed a line late.
func yamlSlip(text []byte, line int) string {
	var previous []byte
	for current := range bytes.Lines(text) {
		if line--; line == 0 {
			return cmp.Or(findSlip(yamlSlips, current), findSlip([]slip{noBreakSpace}, previous))
		}
		previous = current
	}
	return ""
}

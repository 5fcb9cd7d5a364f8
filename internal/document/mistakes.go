package document

import (
	"bytes"
	"cmp"
	"regexp"
)

// These name the usual mistakes of a file that was typed or pasted, where the
// parser's own words would not. They run only after it has refused the file.

const quoteHole = `put text that starts with {{ in quotes, as in "{{input.name}}"`

type mistake struct {
	pattern *regexp.Regexp
	cause   string
}

var (
	fence        = mistake{regexp.MustCompile("^```"), "remove the Markdown code fence"}
	noBreakSpace = mistake{regexp.MustCompile(`^ *\x{a0}|^[^:]*:\x{a0}`),
		"there is a no-break space on this line or the one above; type a plain space"}

	jsonMistakes = []mistake{
		fence,
		{regexp.MustCompile(`^/[/*]`), "it cannot have comments"},
		{regexp.MustCompile(`^,\s*[]}]`), "it cannot have a comma after the last item"},
		{regexp.MustCompile(`^['“”]`), `text goes in straight double quotes`},
		{regexp.MustCompile(`^-?(NaN|Infinity)`), "it has no NaN or Infinity; write null"},
	}
	yamlMistakes = []mistake{
		fence,
		{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
		noBreakSpace,
		{regexp.MustCompile(`^[^"']*[:-] +\{\{`), quoteHole},
	}
)

func findMistake(mistakes []mistake, text []byte) string {
	for _, s := range mistakes {
		if s.pattern.Match(text) {
			return s.cause
		}
	}
	return ""
}

// JSONMistake returns the cause of a fault at this offset of invalid JSON, or "".
func JSONMistake(text []byte, offset int) string {
	return findMistake(jsonMistakes, text[min(offset, len(text)):])
}

// yamlMistake returns the cause of a fault on this line, or "".
// A key with no plain space after it is noticed a line late.
func yamlMistake(text []byte, line int) string {
	lines, above := bytes.Split(text, []byte{'\n'}), max(line-2, 0)
	return cmp.Or(findMistake(yamlMistakes, lines[max(line-1, 0)]), findMistake([]mistake{noBreakSpace}, lines[above]))
}

package scenarios

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/document"
)

// template reads code that is JSON with holes, unless it is {$expr: ...} or {$ref: ...}.
func (r *reader) template(n *document.Node) Code {
	members, _ := n.Members()
	switch {
	case n == nil:
		return nil
	case len(members) == 1 && members[0].Key == "$ref":
		return Ref(take(r, members[0].Text))
	case len(members) == 1 && members[0].Key == "$expr" && !r.foreign:
		return Expr(take(r, members[0].Text))
	}
	if !r.foreign {
		r.checkHoles(n)
	}
	return JSON(n.JSON())
}

const pathPattern = `((?:input|run|results|answers|branches)(?:\.[\pL\pN_-]+)+)`

// notAHole matches a path that has no braces, or one pair.
var notAHole = regexp.MustCompile(`^` + pathPattern + `$|(?:^|[^{])\{ *` + pathPattern + ` *\}`)

// fileName matches the few such paths that are more likely meant as they are.
var fileName = regexp.MustCompile(
	`^\w+\.(txt|md|[ct]sv|jsonl?|ya?ml|xml|pdf|xlsx?|docx?|png|jpe?g|wav|mp[34]|zip|sh|py|js|go|exe)$`)

// checkHoles refuses a path that would be taken as it is typed. YAML reads {input.a} as an object with that key.
func (r *reader) checkHoles(n *document.Node) {
	text, _ := n.Text()
	if n.Is(document.Null) {
		text = n.Key
	}
	match := notAHole.FindStringSubmatch(text)
	if text == "input" && slices.Contains(in("state", "shape", "key"), strings.ToLower(n.Key)) {
		match = in(text, text, "")
	}
	if match != nil && !fileName.MatchString(text) {
		r.fail(n.Errorf(`%.60q is plain text; for the value, write "{{%.60s}}"`, text, match[1]+match[2]))
	}
	members, _ := n.Members()
	items, _ := n.Items()
	for _, child := range slices.Concat(members, items) {
		r.checkHoles(child)
	}
}

// expression is template for a key at which a string with no hole is an expression.
func (r *reader) expression(n *document.Node) Code {
	text, _ := n.Text()
	if n.Is(document.String) && !strings.Contains(text, "{{") {
		return Expr(text)
	}
	return r.template(n)
}

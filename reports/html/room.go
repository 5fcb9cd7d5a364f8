package html

import (
	"html/template"
	"strings"
)

// pageRoom is for all that grows with a run or with users' text. What lies around it is a fixed number of headings and
// figures of bounded length, which take well under the rest of 2 MB.
const pageRoom = 1_800_000

const noRoom template.HTML = `<p class="lead">A part is left out here, to keep the page under 2 MB.</p>`

// A room is the bytes that a page may still take.
type room int

// Fit lays out one part by the named template, or says that it is too large for what is left.
func (r *room) Fit(name string, part any) (template.HTML, error) {
	var out strings.Builder
	if err := pageTemplate().ExecuteTemplate(&out, name, part); err != nil {
		return "", err
	}
	if out.Len() > int(*r) {
		return noRoom, nil
	}
	*r -= room(out.Len())
	return template.HTML(out.String()), nil
}

func (r *room) giveTo(sections []section) {
	for i := range sections {
		sections[i].Room = r
		r.giveTo(sections[i].Parts)
	}
}

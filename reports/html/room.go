package html

import (
	"bytes"
	"sync"
)

// pageRoom is for all that grows with a run or with users' text. What lies around it is a fixed number of headings and
// figures of bounded length, which take well under the rest of 2 MB.
const pageRoom = 1_800_000

// usualPage is the bytes that most pages stay under. Growing to it by doubling would take as much again.
const usualPage = 400_000

const noRoom = `<p class="lead">A part is left out here, to keep the page under 2 MB.</p>`

// A room is a page as it is being written, and the bytes of pageRoom that it has taken.
type room struct {
	page  bytes.Buffer
	taken int
}

// rooms have grown already, which spares each of a study's pages that work.
var rooms = sync.Pool{New: func() any { return new(room) }}

// Fit adds one part to the page by the named template, or says that it is too large for what is left.
func (r *room) Fit(name string, part any) (nothing string, err error) {
	start := r.page.Len()
	err = pageTemplate().ExecuteTemplate(&r.page, name, part)
	size := r.page.Len() - start
	if r.taken+size > pageRoom {
		r.page.Truncate(start)
		r.page.WriteString(noRoom)
	} else {
		r.taken += size
	}
	return "", err
}

func (r *room) giveTo(sections []section) {
	for i := range sections {
		sections[i].Room = r
		r.giveTo(sections[i].Parts)
	}
}

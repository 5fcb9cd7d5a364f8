package reports

// A Brief is what a study of several runs has to say, as plain text for any renderer.
type Brief struct {
	Title    string
	Warnings []string
	Setup    []Fact
	Tables   []Table
	Notes    []string
	Finding  string
}

// A Study is the result of several runs: a comparison or a capacity search.
type Study interface {
	// Brief is the study in words and tables. A narrow one suits a terminal.
	Brief(narrow bool) Brief
}

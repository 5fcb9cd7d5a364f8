package summary

// A Part places a summary in a study, as one of its variants, steps or candidates.
type Part struct {
	Name string
	// Linked is set when the study's page is in the folder above the part's.
	Linked bool
	// NoPlots says why the page has none. It is empty if it has them.
	NoPlots string
}

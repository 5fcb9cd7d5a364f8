package reports

// A Fact is one labelled line, such as "success" and "96% (86.3% to 99.5%)".
// Summary.Setup and Summary.Overview each return a []Fact.
type Fact struct{ Label, Text string }

// A Table is formatted figures, ready for any renderer. Its cells are plain
// text. Summary.Tables returns a []Table.
type Table struct {
	Topic    Topic
	Question string // the key of the one question that it is about, if any
	Title    string
	Columns  []Column
	Rows     [][]string
	Note     string // to go under it
}

// A Column heads a table's column.
type Column struct {
	Name    string
	Numeric bool // aligned to the right
}

// A Topic lets a renderer put a table beside the plots that go with it.
type Topic string

// The topics.
const (
	GatesTopic    Topic = "gates"
	LatencyTopic  Topic = "latency"
	RetriesTopic  Topic = "retries"
	FailuresTopic Topic = "failures"
	QualityTopic  Topic = "quality"
	NodesTopic    Topic = "nodes"
)

package document

// A Table makes each row an object, so that one reader serves columns and keys.
type Table struct {
	row   Node
	cells []Node
}

// NewTable returns a Table whose columns have these names. A column with none is skipped.
func NewTable(file string, names []string) *Table {
	t := &Table{row: Node{Kind: Object, File: file}}
	for _, name := range names {
		t.cells = append(t.cells, Node{File: file, Key: name})
	}
	return t
}

// Row returns an object whose members are text, or null for an empty cell. The next call overwrites it.
func (t *Table) Row(line int, cells []string) *Node {
	t.row.Line, t.row.children = line, t.row.children[:0]
	for i, text := range cells[:min(len(cells), len(t.cells))] {
		cell := &t.cells[i]
		cell.Kind, cell.Line, cell.text = String, line, text
		if text == "" {
			cell.Kind = Null
		}
		if cell.Key != "" {
			t.row.children = append(t.row.children, cell)
		}
	}
	return &t.row
}

// Unquote returns the JSON object or list that n's text spells, as a table's cell may. Otherwise it returns n.
func (n *Node) Unquote() *Node {
	if !n.Is(String) || n.text == "" || n.text[0] != '{' && n.text[0] != '[' {
		return n
	}
	p := newJSONParser(n.File, []byte(n.text))
	p.line = n.Line
	inner, err := p.whole()
	if err != nil {
		return n
	}
	inner.Key = n.Key
	return inner
}

package document

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/textfile"
)

// Records yields the values of JSON Lines, or the items of a JSON list, one at
// a time, so that a long file is never one tree. It stops after an error.
func Records(file string, text []byte) iter.Seq2[*Node, error] {
	return func(yield func(*Node, error) bool) {
		p := newJSONParser(file, text)
		for p.more() {
			if p.dec.StackDepth() == 0 && p.dec.PeekKind() == '[' || p.dec.PeekKind() == ']' {
				if _, err := p.dec.ReadToken(); err != nil {
					yield(nil, p.syntaxError(err))
					return
				}
				continue
			}
			p.values = 0
			if n, err := p.value(); !yield(n, err) || err != nil {
				return
			}
		}
	}
}

func parseJSON(file string, text []byte) (*Node, error) {
	p := newJSONParser(file, text)
	if !p.more() {
		return nil, emptyError(file)
	}
	n, err := p.value()
	if err != nil {
		return nil, err
	}
	if p.more() {
		rest := bytes.TrimLeft(text[p.dec.InputOffset():], jsonSpace)
		return nil, textfile.Errorf(file, p.lineAt(len(text)-len(rest)), "there is more after the end of the JSON value")
	}
	return n, nil
}

const jsonSpace = " \t\r\n"

type jsonParser struct {
	file         string
	text         []byte
	dec          *jsontext.Decoder
	offset, line int // how far lines have been counted
	values       int
}

func newJSONParser(file string, text []byte) *jsonParser {
	return &jsonParser{file: file, text: text, dec: jsontext.NewDecoder(bytes.NewBuffer(text)), line: 1}
}

func (p *jsonParser) more() bool {
	return p.dec.StackDepth() > 0 || len(bytes.TrimLeft(p.text[p.dec.InputOffset():], jsonSpace)) > 0
}

// lineAt counts on from the last offset that it was given.
func (p *jsonParser) lineAt(offset int) int {
	offset = min(offset, len(p.text))
	if offset > p.offset {
		p.line += bytes.Count(p.text[p.offset:offset], []byte{'\n'})
		p.offset = offset
	}
	return p.line
}

func (p *jsonParser) token() (jsontext.Token, int, error) {
	token, err := p.dec.ReadToken()
	if err != nil {
		return token, 0, p.syntaxError(err)
	}
	return token, p.lineAt(int(p.dec.InputOffset())), nil
}

func (p *jsonParser) value() (*Node, error) {
	token, line, err := p.token()
	if err != nil {
		return nil, err
	}
	p.values++
	if p.values > maxValues {
		return nil, textfile.Errorf(p.file, line, "one JSON value holds more than the limit of %d values", maxValues)
	}
	n := &Node{File: p.file, Line: line}
	switch token.Kind() {
	case 't', 'f':
		n.Kind, n.text = Bool, token.String()
	case '0':
		n.Kind, n.text = Number, token.String()
	case '"':
		n.Kind, n.text = String, token.String()
	case '[':
		n.Kind = List
		return n, p.children(n, ']')
	case '{':
		n.Kind = Object
		return n, p.children(n, '}')
	}
	return n, nil
}

func (p *jsonParser) children(n *Node, end jsontext.Kind) error {
	if p.dec.StackDepth() > maxDepth {
		return depthError(p.file, n.Line)
	}
	n.children = make([]*Node, 0, 4)
	for p.dec.PeekKind() != end {
		read := p.value
		if n.Kind == Object {
			read = p.member
		}
		child, err := read()
		if err != nil {
			return err
		}
		n.children = append(n.children, child)
	}
	_, _, err := p.token()
	return err
}

func (p *jsonParser) member() (*Node, error) {
	token, line, err := p.token()
	if err != nil {
		return nil, err
	}
	key := token.String()
	n, err := p.value()
	if err != nil {
		return nil, err
	}
	n.Key, n.Line = key, line
	return n, nil
}

func (p *jsonParser) syntaxError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		last := p.lineAt(len(bytes.TrimRight(p.text, jsonSpace)))
		return textfile.Errorf(p.file, last, "the file ends in the middle of a JSON value")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		p.lineAt(int(syntax.ByteOffset))
		mistake := JSONMistake(p.text, int(syntax.ByteOffset))
		if mistake != "" {
			return textfile.Errorf(p.file, p.line, "not valid JSON: %s", mistake)
		}
		err = syntax.Err
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return textfile.Errorf(p.file, p.line, "the key %.60q is given twice", syntax.JSONPointer.LastToken())
		}
	}
	return textfile.Errorf(p.file, p.line, "not valid JSON: %w", err)
}

package document

import (
	"bytes"
	"errors"
	"io"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/textfile"
)

// Records gives use the values of JSON Lines, or the items of a JSON list, one at
// a time, so that a long file is never one tree. It stops at the first error.
func Records(file string, text []byte, use func(*Node) error) error {
	p := newJSONParser(file, text)
	for p.more() {
		if p.dec.StackDepth() == 0 && p.dec.PeekKind() == '[' || p.dec.PeekKind() == ']' {
			p.token()
			continue
		}
		p.values = 0
		n := p.value()
		if p.err == nil {
			p.err = use(n)
		}
	}
	return p.err
}

// whole parses all of the text as one value.
func (p *jsonParser) whole() (*Node, error) {
	if !p.more() {
		return nil, emptyError(p.file)
	}
	n := p.value()
	if p.more() {
		p.err = textfile.Errorf(p.file, p.lineAt(len(p.text)-len(p.rest())), "there is more after the end of the JSON value")
	}
	return n, p.err
}

const jsonSpace = " \t\r\n"

// A jsonParser keeps its first error, and then reads no more.
type jsonParser struct {
	file         string
	text         []byte
	dec          *jsontext.Decoder
	offset, line int // how far lines have been counted
	values       int
	err          error
}

func newJSONParser(file string, text []byte) *jsonParser {
	return &jsonParser{file: file, text: text, dec: jsontext.NewDecoder(bytes.NewBuffer(text)), line: 1}
}

func (p *jsonParser) rest() []byte { return bytes.TrimLeft(p.text[p.dec.InputOffset():], jsonSpace) }
func (p *jsonParser) more() bool {
	return p.err == nil && (p.dec.StackDepth() > 0 || len(p.rest()) > 0)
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

// token moves on to the next token's line.
func (p *jsonParser) token() jsontext.Token {
	token, err := p.dec.ReadToken()
	if err != nil && p.err == nil {
		p.err = p.syntaxError(err)
	}
	p.lineAt(int(p.dec.InputOffset()))
	return token
}

var jsonKinds = [256]Kind{'t': Bool, 'f': Bool, '0': Number, '"': String, '[': List, '{': Object}

func (p *jsonParser) value() *Node {
	token := p.token()
	n := &Node{Kind: jsonKinds[token.Kind()], File: p.file, Line: p.line}
	p.values++
	switch {
	case p.err != nil:
	case p.values > maxValues:
		p.err = n.Errorf("one JSON value holds more than the limit of %d values", maxValues)
	case p.dec.StackDepth() > maxDepth:
		p.err = depthError(p.file, n.Line)
	case n.Kind == List || n.Kind == Object:
		n.children = make([]*Node, 0, 4)
		for p.err == nil && p.dec.PeekKind() != ']' && p.dec.PeekKind() != '}' {
			n.children = append(n.children, p.child(n))
		}
		p.token()
	case n.Kind != Null:
		n.text = token.String()
	}
	return n
}

func (p *jsonParser) child(parent *Node) *Node {
	if parent.Kind == List {
		return p.value()
	}
	key := p.token().String()
	line := p.line
	n := p.value()
	n.Key, n.Line = key, line
	return n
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

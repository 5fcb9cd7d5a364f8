package jev

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/goccy/go-json/jsontext"
)

// A member is an entry of an object, or an element of an array named by its index.
type member struct {
	name  string
	value jsontext.Value
}

// membersOf lists an object's or an array's members in order, which decoding into a map would lose.
func membersOf(data jsontext.Value) ([]member, error) {
	if data == nil {
		return nil, nil
	}
	kind := data.Kind()
	if kind != '{' && kind != '[' {
		return nil, errors.New("want an object or a list")
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(data))
	if _, err := dec.ReadToken(); err != nil {
		return nil, err
	}
	var members []member
	for dec.PeekKind() != '}' && dec.PeekKind() != ']' {
		name := strconv.Itoa(len(members))
		if kind == '{' {
			token, err := dec.ReadToken()
			if err != nil {
				return nil, err
			}
			name = token.String()
		}
		value, err := dec.ReadValue()
		if err != nil {
			return nil, err
		}
		members = append(members, member{name, value.Clone()})
	}
	return members, nil
}

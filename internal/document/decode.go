package document

import (
	"reflect"
	"strings"
)

// A Decoder fills Go values from nodes, led by their json tags, so that the
// types are the one statement of a format. A field that is never omitted is
// required, unless a key in its "unless" tag is given. No number is negative,
// and one tagged range:"positive" is not zero.
type Decoder struct {
	// Read fills a value of one of the format's own types, and reports whether it is one.
	Read func(n *Node, pointer any) (own bool, err error)
	// Check has the last word on each value.
	Check func(pointer any) error
}

// Decode fills what pointer points to.
func (d Decoder) Decode(n *Node, pointer any) error {
	own, err := d.Read(n, pointer)
	if !own {
		err = d.fill(n, reflect.ValueOf(pointer).Elem())
	}
	if err != nil {
		return err
	}
	if err := d.Check(pointer); err != nil {
		return n.Errorf("%w", err)
	}
	return nil
}

func (d Decoder) fill(n *Node, v reflect.Value) error {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.Decode(n, v.Interface())
	case reflect.Struct:
		return d.fillStruct(n, v)
	case reflect.Slice:
		items, err := n.Items()
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		for i := 0; i < len(items) && err == nil; i++ {
			err = d.Decode(items[i], v.Index(i).Addr().Interface())
		}
		return err
	case reflect.String:
		text, err := n.Text()
		v.SetString(text)
		return err
	case reflect.Float64:
		f, err := n.Float()
		if err != nil || f < 0 {
			return n.Want("a number of 0 or more")
		}
		v.SetFloat(f)
	default:
		i, err := n.Int()
		if err != nil || i < 0 {
			return n.Want("a whole number of 0 or more")
		}
		v.SetInt(int64(i))
	}
	return nil
}

func (d Decoder) fillStruct(n *Node, v reflect.Value) error {
	var keys []string
	var fields []reflect.StructField
	for _, field := range reflect.VisibleFields(v.Type()) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != "" && key != "-" {
			keys, fields = append(keys, key), append(fields, field)
		}
	}
	if !n.Is(Null) {
		if err := n.Only(keys...); err != nil {
			return err
		}
	}
	for i, field := range fields {
		member, value := n.Get(keys[i]), v.FieldByIndex(field.Index)
		if value.Kind() == reflect.Pointer {
			member = n.Member(keys[i]) // the key is enough, with nothing under it
		}
		if member == nil {
			if required(field, n) {
				return n.Errorf("%q is missing", keys[i])
			}
			continue
		}
		if err := d.Decode(member, value.Addr().Interface()); err != nil {
			return err
		}
		if field.Tag.Get("range") == "positive" && value.IsZero() {
			return member.Want("more than 0")
		}
	}
	return nil
}

func required(field reflect.StructField, object *Node) bool {
	excused := object.First(strings.Fields(field.Tag.Get("unless"))...) != nil
	return !excused && !strings.Contains(field.Tag.Get("json"), ",omit")
}

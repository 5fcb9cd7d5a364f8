package profile

import (
	"reflect"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/document"
)

// MaxDuration keeps any sum of a profile's times far from overflow.
const MaxDuration = 1000 * time.Hour

// decode fills what pointer points to, led by json tags, so that the types are the one statement of the format.
// A field that is never omitted is required, unless a key in its "unless" tag is given. No number is negative,
// and one tagged range:"positive" is not zero. A type's check method has the last word on its value.
func decode(n *document.Node, pointer any) error {
	switch value := pointer.(type) {
	case *Duration:
		d, err := n.Duration()
		if d > MaxDuration {
			err = n.Want("at most 1000h")
		}
		*value = Duration(d)
		return err
	case *Share:
		text, _ := n.Text()
		share, err := document.ParseShare(text)
		if err != nil || !Share(share).Valid() {
			err = n.Want("a share from 0 to 1, or a percentage such as 34%")
		}
		*value = Share(share)
		return err
	}
	if err := fill(n, reflect.ValueOf(pointer).Elem()); err != nil {
		return err
	}
	if value, ok := pointer.(interface{ check() error }); ok {
		if err := value.check(); err != nil {
			return n.Errorf("%w", err)
		}
	}
	return nil
}

func fill(n *document.Node, v reflect.Value) error {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return decode(n, v.Interface())
	case reflect.Struct:
		return fillStruct(n, v)
	case reflect.Slice:
		items, err := n.Items()
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		for i := 0; i < len(items) && err == nil; i++ {
			err = decode(items[i], v.Index(i).Addr().Interface())
		}
		return err
	case reflect.String:
		text, err := n.Text()
		v.SetString(text)
		return err
	case reflect.Bool:
		on, err := n.Bool()
		v.SetBool(on)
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

func fillStruct(n *document.Node, v reflect.Value) error {
	var keys []string
	var fields []reflect.StructField
	for _, field := range reflect.VisibleFields(v.Type()) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != "" && key != "-" {
			keys, fields = append(keys, key), append(fields, field)
		}
	}
	if !n.Is(document.Null) {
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
		if err := decode(member, value.Addr().Interface()); err != nil {
			return err
		}
		if field.Tag.Get("range") == "positive" && value.IsZero() {
			return member.Want("more than 0")
		}
	}
	return nil
}

func required(field reflect.StructField, object *document.Node) bool {
	excused := object.First(strings.Fields(field.Tag.Get("unless"))...) != nil
	return !excused && !strings.Contains(field.Tag.Get("json"), ",omit")
}

package mockgateway

import (
	"reflect"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/document"
)

// maxDuration keeps any sum of a profile's times far from overflow.
const maxDuration = 1000 * time.Hour

// decode fills v from n, led by the json tags, so that the types are the one
// statement of the format. A field that is never omitted is required, unless
// a key in its "unless" tag is given. No number is negative, and one tagged
// range:"positive" is not zero. A type with a check method has the last word on its value.
func decode(n *document.Node, v reflect.Value) error {
	var err error
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return decode(n, v.Elem())
	case reflect.Struct:
		err = decodeStruct(n, v)
	case reflect.Slice:
		err = decodeList(n, v)
	default:
		err = decodeScalar(n, v)
	}
	if checker, ok := reflect.TypeAssert[interface{ check() error }](v.Addr()); ok && err == nil {
		if err := checker.check(); err != nil {
			return n.Errorf("%w", err)
		}
	}
	return err
}

func decodeStruct(n *document.Node, v reflect.Value) error {
	var keys []string
	var fields []reflect.StructField
	for _, field := range reflect.VisibleFields(v.Type()) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			keys, fields = append(keys, key), append(fields, field)
		}
	}
	if !n.Is(document.Null) {
		if err := n.Only(keys...); err != nil {
			return err
		}
	}
	for i, field := range fields {
		member, value := n.Member(keys[i]), v.FieldByIndex(field.Index)
		// A fault with nothing under it is still a fault; any other key with no value is absent.
		if member == nil || member.Is(document.Null) && value.Kind() != reflect.Pointer {
			if required(field, n) {
				return n.Errorf("%q is missing", keys[i])
			}
			continue
		}
		if err := decode(member, value); err != nil {
			return err
		}
		if field.Tag.Get("range") == "positive" && value.IsZero() {
			return member.Want("more than 0")
		}
	}
	return nil
}

func required(field reflect.StructField, object *document.Node) bool {
	for key := range strings.FieldsSeq(field.Tag.Get("unless")) {
		if member := object.Member(key); member != nil && !member.Is(document.Null) {
			return false
		}
	}
	return !strings.Contains(field.Tag.Get("json"), ",omit")
}

func decodeList(n *document.Node, v reflect.Value) error {
	items, err := n.Items()
	if err != nil {
		return err
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decode(item, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeScalar(n *document.Node, v reflect.Value) error {
	switch v.Interface().(type) {
	case string:
		text, err := n.Text()
		v.SetString(text)
		return err
	case Duration:
		d, err := n.Duration()
		if d > maxDuration {
			return n.Want("at most 1000h")
		}
		v.SetInt(int64(d))
		return err
	case Share:
		text, _ := n.Text()
		share, ok := parseShare(text)
		if !ok {
			return n.Want("a share from 0 to 1, or a percentage such as 34%")
		}
		v.SetFloat(share)
	case float64:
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

func parseShare(text string) (share float64, ok bool) {
	share, err := document.ParseShare(text)
	return share, err == nil && isShare(share)
}

func isShare(x float64) bool { return x >= 0 && x <= 1 }

package profile

import (
	"time"

	"github.com/jevprobe/probe/internal/document"
)

// MaxDuration keeps any sum of a profile's times far from overflow.
const MaxDuration = 1000 * time.Hour

// decoder reads a profile, or a part of one.
var decoder = document.Decoder{Read: readOwnType, Check: checkValue}

func readOwnType(n *document.Node, pointer any) (own bool, err error) {
	switch value := pointer.(type) {
	case *Duration:
		d, err := n.Duration()
		if d > MaxDuration {
			err = n.Want("at most 1000h")
		}
		*value = Duration(d)
		return true, err
	case *Share:
		text, _ := n.Text()
		share, err := document.ParseShare(text)
		if err != nil || !Share(share).Valid() {
			err = n.Want("a share from 0 to 1, or a percentage such as 34%")
		}
		*value = Share(share)
		return true, err
	}
	return false, nil
}

func checkValue(pointer any) error {
	if value, ok := pointer.(interface{ check() error }); ok {
		return value.check()
	}
	return nil
}

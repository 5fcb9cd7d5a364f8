package textfile

import "fmt"

// A Size is a number of bytes.
type Size int64

// The units of a Size.
const (
	KiB Size = 1 << 10
	MiB Size = 1 << 20
)

func (s Size) String() string {
	switch {
	case s%MiB == 0:
		return fmt.Sprintf("%d MiB", s/MiB)
	case s%KiB == 0:
		return fmt.Sprintf("%d KiB", s/KiB)
	}
	return fmt.Sprintf("%d bytes", int64(s))
}

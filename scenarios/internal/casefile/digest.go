package casefile

import (
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/jevprobe/probe/jev"
)

// digest hashes what a run depends on. The order of a case's questions is not part of that.
func digest(s *Set) string {
	hash := xxhash.New()
	var buf []byte
	add := func(c *Case) {
		var questions uint64
		for i, q := range c.Questions {
			label := jev.NoLabel
			if c.Labels != nil {
				label = c.Labels[i]
			}
			buf = binary.AppendVarint(binary.AppendUvarint(buf[:0], q.Digest), int64(label))
			buf = append(buf, q.ID...)
			questions += xxhash.Sum64(buf)
		}
		buf = binary.AppendVarint(binary.AppendUvarint(buf[:0], questions), int64(c.At))
		buf = append(append(append(append(buf, c.ID...), 0), c.State.Canonical...), 0)
		_, _ = hash.Write(buf) // never fails
	}
	add(&Case{Questions: s.Questions})
	for i := range s.Cases {
		add(&s.Cases[i])
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

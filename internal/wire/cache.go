package wire

import (
	"fmt"
	"sync"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/jev"
)

// A questionCache holds parsed questions by their text. It starts afresh when
// it is full, which costs a client with a fixed set of questions one more parse of each.
type questionCache struct {
	mu     sync.RWMutex
	byText map[string]cachedQuestion
	bytes  int
}

type cachedQuestion struct {
	*jev.Question
	typeName string // as it was written
}

const questionCacheBytes = 16 << 20

// parse is ParseQuestion, but takes only the wire's own names for the types.
func (c *questionCache) parse(w *Wire, text []byte) (*jev.Question, error) {
	c.mu.RLock()
	q, ok := c.byText[string(text)]
	c.mu.RUnlock()
	if !ok {
		var err error
		q.Question, err = jev.ParseQuestion(text)
		if err != nil {
			return nil, err
		}
		var written struct{ Type string }
		if err := json.Unmarshal(text, &written); err != nil {
			return nil, err
		}
		q.typeName = written.Type
		c.add(text, q)
	}
	if q.typeName != w.typeName(q.Type) {
		return nil, fmt.Errorf("the type is %q; want %s, choice or score", q.typeName, w.boolean)
	}
	return q.Question, nil
}

func (c *questionCache) add(text []byte, q cachedQuestion) {
	const perQuestion, perOption, copiesOfText = 400, 80, 3
	size := perQuestion + perOption*len(q.Options) + copiesOfText*len(text)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bytes += size
	if c.byText == nil || c.bytes > questionCacheBytes {
		c.byText, c.bytes = map[string]cachedQuestion{}, size
	}
	c.byText[string(text)] = q
}

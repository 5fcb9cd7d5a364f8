package casefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/jev"
)

// In a file of more than manyQuestions, those that fewer than fewRows ask are pooled: an exam of 500 items is one
// accuracy, not 500. In a long file it takes more rows, so that at most mostScored are scored on their own.
const (
	manyQuestions = 20
	fewRows       = 10
	mostScored    = 1000
)

// An identity tells a row's question from others: by its id or, if it has none, by its content.
type identity struct {
	id     string
	digest uint64
}

func identify(q jev.Named) identity {
	if q.ID != "" {
		return identity{id: q.ID}
	}
	return identity{digest: q.Digest}
}

// A namer gives ids that no other question has.
type namer struct {
	uses    map[identity]int
	given   map[identity]string // by a stem, and what tells apart those that share it
	repeats map[string]int
}

func (n *namer) name(stem string, variant uint64) string {
	key := identity{stem, variant}
	if n.given[key] == "" {
		id := stem
		for n.uses[identity{id: id}] > 0 {
			n.repeats[stem]++
			id = fmt.Sprintf("%s_%d", stem, n.repeats[stem]+1)
		}
		n.given[key], n.uses[identity{id: id}] = id, 1
	}
	return n.given[key]
}

// nameOwnQuestions gives each row's question the id under which it is scored, and lists the ids in the set.
func (l *loader) nameOwnQuestions() {
	if !l.own.used {
		return
	}
	names := namer{uses: map[identity]int{}, given: map[identity]string{}, repeats: map[string]int{}}
	var widest, least, pooled int
	for _, c := range l.set.Cases {
		widest = max(widest, len(c.Questions))
		for _, q := range c.Questions {
			names.uses[identify(q)]++
		}
	}
	if len(names.uses) >= manyQuestions+widest {
		least = max(fewRows, l.labelCount/mostScored)
	}
	l.set.Questions, l.set.Reworded = nil, map[string]bool{}
	places := map[string]int{}
	for _, c := range l.set.Cases {
		for j := range c.Questions {
			q := &c.Questions[j]
			if names.uses[identify(*q)] < least {
				q.ID = names.name(poolName(q.Question), uint64(j)) // no call may have one id twice
				pooled++
			} else if q.ID == "" {
				q.ID = names.name(slug(q.Question), q.Digest)
			}
			at, seen := places[q.ID]
			if !seen {
				at = len(l.set.Questions)
				places[q.ID], l.set.Questions = at, append(l.set.Questions, *q)
			}
			if q.Digest != l.set.Questions[at].Digest {
				l.set.Reworded[q.ID] = true
			}
			if err := pool(&l.set.Questions[at], q.Question); err != nil {
				l.failf(c.line, "%w", err)
			}
		}
	}
	if pooled > 0 {
		l.notef("%s that few rows ask are scored together, by type and number of options",
			present.Counted(pooled, "question"))
	}
}

func poolName(q *jev.Question) string {
	if q.Type == jev.Boolean {
		return string(q.Type)
	}
	return fmt.Sprintf("%s_of_%d", q.Type, len(q.Options))
}

// slug makes an id from the first words of a question, such as is_the_customer_angry.
func slug(q *jev.Question) string {
	const most = 5
	text := strings.NewReplacer(`\n`, " ", `\t`, " ", "'", "").Replace(strings.ToLower(string(q.Instructions)))
	words := wordsOf(text)
	if len(words) == 0 {
		return string(q.Type)
	}
	return fmt.Sprintf("%.40s", strings.Join(words[:min(len(words), most)], "_"))
}

// pool makes standIn fit q too, which has the same id. Options whose names differ are named by position.
func pool(standIn *jev.Named, q *jev.Question) (err error) {
	if standIn.Type != q.Type || len(standIn.Options) != len(q.Options) {
		return fmt.Errorf("an earlier question with the id %.60q has another type or number of options; rename one",
			standIn.ID)
	}
	if slices.Equal(standIn.Options, q.Options) || standIn.Options[0] == "option 1" {
		return nil
	}
	positions := make([]string, len(q.Options))
	for i := range positions {
		positions[i] = fmt.Sprintf("option %d", i+1)
	}
	standIn.Question, err = jev.NewQuestion(q.Type, "Each case has a question of its own.", positions...)
	return err
}

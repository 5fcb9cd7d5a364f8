package scenarios

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/script"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// The limits on a walk. An iteration that would pass one fails with ending.TreeLimit.
const (
	maxWalkDepth    = 32
	defaultWalkSize = 1000
	maxWalkSize     = 100_000
)

const visitEdge = "visit"

// A Walk decides on each item of a tree that is known only as it runs. Over
// lists the items under its input; all are visited at once; and under an item
// whose outcome is Descend, Over lists more. Each visit is a new decision with
// no memory, whose key defaults to the item's id or position.
//
// It outputs an object of the visits' outputs by position: "0", "0.0", "1" and so on.
type Walk struct {
	ID, Title string
	Over      Code
	Visit     *Decision
	// Build, in place of Visit, makes each item's decision from its scope. The
	// record counts all that it builds as one node, and scores none of its questions.
	Build    func(Scope) (*Decision, error)
	Descend  string // empty for one level only
	MaxDepth int    // levels; 0 for the limit, 32
	MaxSize  int    // calls, counting for each visit the most that it can make; 0 for 1,000
}

func (w *Walk) names() (kind, id, title string) { return "walk", w.ID, w.Title }

func (w *Walk) compile(c *compiler, n *node) behaviour {
	b := &walk{
		over: c.code(n, w.Over, nodeRoots, "over"), build: w.Build, descend: w.Descend, options: c.options,
		maxDepth: cmp.Or(w.MaxDepth, maxWalkDepth), maxSize: cmp.Or(w.MaxSize, defaultWalkSize),
	}
	switch {
	case c.inWalk:
		c.fail(n, nil, "a walk cannot be inside another")
	case w.Over == nil:
		c.fail(n, nil, "it needs over, which lists the items")
	case (w.Visit == nil) == (w.Build == nil):
		c.fail(n, nil, "it needs one decision to visit items with")
	case b.maxDepth < 1 || b.maxDepth > maxWalkDepth:
		c.fail(n, in("maxDepth"), "maxDepth is %d; want 1 to %d", b.maxDepth, maxWalkDepth)
	case b.maxSize < 1 || b.maxSize > maxWalkSize:
		c.fail(n, in("maxSize"), "maxSize is %d; want 1 to %d", b.maxSize, maxWalkSize)
	}
	if w.Build != nil {
		c.used[setting.Speculative], c.hasFunc = true, true
		c.child(n, visitEdge, &built{})
		// What is built may read anything.
		c.reads = append(c.reads, read{path: script.Path{"results"}}, read{path: script.Path{"answers"}})
		return b
	}
	c.inWalk = true
	visit := c.child(n, visitEdge, w.Visit, visitEdge)
	c.inWalk = false
	if c.err == nil && w.Descend != "" {
		outcomes := visit.behaviour.(*decision).deepestOutcomes()
		c.find(n, in("descend"), "it descends on %q, which is no outcome of its visit", w.Descend, outcomes)
	}
	return b
}

// built holds the place in the tree of the decisions that Build makes.
type built struct{}

func (*built) names() (kind, id, title string)    { return "decision", "", "" }
func (*built) compile(*compiler, *node) behaviour { return nil }

func (d *decision) deepestOutcomes() (outcomes []string) {
	for _, outcome := range d.policy.Outcomes {
		b := d.branches[outcome]
		if b != nil && b.decision != nil {
			outcomes = append(outcomes, b.decision.deepestOutcomes()...)
		} else {
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}

type walk struct {
	plain
	over              *script.Program
	build             func(Scope) (*Decision, error)
	descend           string
	maxDepth, maxSize int
	options           *Options
}

// bound is the most that visits of this bound can come to.
func (w *walk) bound(visit bound) bound {
	if w.build != nil {
		visit = callBound(jev.Questions{})
	}
	visits := w.maxSize / visit.calls
	return bound{visits * visit.calls, visits * visit.tokens, visits * visit.open}
}

// walking is a walk's work, and afterwards its output.
type walking struct {
	visits map[*frame]visit
	calls  int
}

type visit struct {
	position []int
	edge     string
}

func (w *walk) start(f *frame) {
	f.work, f.count = &walking{visits: map[*frame]visit{}}, 1
	w.spread(f, f, visit{}, f.decisionAbove())
	w.leave(f)
}

func (w *walk) resume(f, child *frame) {
	d := child.work.(*deciding)
	if d.deepest() == w.descend {
		w.spread(f, child, f.work.(*walking).visits[child], d)
	}
	w.leave(f)
}

func (*walk) leave(f *frame) {
	f.count--
	if f.count == 0 && !f.closed {
		f.finish(f.work)
	}
}

// spread visits the items under the input of from.
func (w *walk) spread(f, from *frame, under visit, above *deciding) {
	listed, err := w.over.Run(from)
	items, ok := value.Items(listed)
	switch {
	case err != nil:
		f.fail(ending.BadCode, err.Error())
	case !ok:
		f.fail(ending.BadCode, "over must give a list")
	case len(items) > 0 && len(under.position) == w.maxDepth:
		f.fail(ending.TreeLimit, fmt.Sprintf("the tree is more than %d levels deep", w.maxDepth))
	}
	for i := 0; i < len(items) && !f.closed; i++ {
		v := visit{append(slices.Clip(under.position), i), strconv.Itoa(i)}
		if under.edge != "" {
			v.edge = under.edge + "." + v.edge
		}
		w.visit(f, items[i], v, above)
	}
}

func (w *walk) visit(f *frame, item any, v visit, above *deciding) {
	work, n := f.work.(*walking), f.node.children[0]
	if w.build != nil {
		var err error
		if n, err = w.buildFor(&frame{it: f.it, node: n, input: item}); err != nil {
			f.fail(ending.BadCode, err.Error())
			return
		}
	}
	work.calls += n.most.calls
	if work.calls > w.maxSize {
		f.fail(ending.TreeLimit, fmt.Sprintf("the tree needs more than %d calls", w.maxSize))
		return
	}
	_ = f.Hold(n.room * visitSize) // begin refuses it
	child, d := f.prepareDecision(n, item, above)
	child.salt = uint64(luck.Key(f.salt).For(v.edge))
	id, _ := value.AppendText(nil, value.At(item, []string{"id"}))
	d.key, work.visits[child] = cmp.Or(string(id), v.edge), v
	f.count++
	child.begin(v.edge)
}

// buildFor compiles the decision for the item that is f's input.
func (w *walk) buildFor(f *frame) (*node, error) {
	spec, err := w.build(Scope{f})
	if err != nil {
		return nil, err
	}
	if spec == nil {
		return nil, fmt.Errorf("no decision was built at %s", f.node.Path)
	}
	c := newCompiler(w.options, nil)
	c.inWalk, c.built, c.keyPrefix = true, true, f.node.Path+"."
	root, err := c.tree(spec, f.node.NodeInfo)
	for _, n := range c.nodes {
		n.Path, n.recorded = f.node.Path, n == root
	}
	return root, err
}

// Expand implements value.Lazy. The order is the tree's, however the replies came.
func (w *walking) Expand() any {
	frames := slices.Collect(maps.Keys(w.visits))
	slices.SortFunc(frames, func(a, b *frame) int { return slices.Compare(w.visits[a].position, w.visits[b].position) })
	o := &value.Object{}
	for _, f := range frames {
		o.Keys, o.Values = append(o.Keys, w.visits[f].edge), append(o.Values, f.output)
	}
	return o
}

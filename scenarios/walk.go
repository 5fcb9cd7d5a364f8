package scenarios

import (
	"cmp"
	"fmt"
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

func (w *Walk) compile(c *compiler, n *node) {
	n.name("walk", w.ID, w.Title)
	b := &walk{Walk: *w, over: c.code(n, w.Over, nodeRoots, "over"), options: c.options}
	b.MaxDepth, b.MaxSize = cmp.Or(w.MaxDepth, maxWalkDepth), cmp.Or(w.MaxSize, defaultWalkSize)
	n.start, n.resume = b.start, b.resume
	switch {
	case c.inWalk:
		c.fail(n, nil, "a walk cannot be inside another")
	case w.Over == nil:
		c.fail(n, nil, "it needs over, which lists the items")
	case (w.Visit == nil) == (w.Build == nil):
		c.fail(n, nil, "it needs one decision to visit items with")
	}
	within(c, n, b.MaxDepth, 1, maxWalkDepth, "maxDepth")
	within(c, n, b.MaxSize, 1, maxWalkSize, "maxSize")
	if w.Build != nil {
		c.used[setting.Speculative], c.hasFunc = true, true
		c.child(n, visitEdge, &Emit{}).Kind = "decision" // it only holds the place of what is built
		// What is built may read anything.
		c.reads = append(c.reads, read{path: script.Path{"results"}}, read{path: script.Path{"answers"}})
		return
	}
	c.inWalk = true
	visit := c.child(n, visitEdge, w.Visit, visitEdge)
	c.inWalk = false
	if c.err == nil && w.Descend != "" {
		c.find(n, in("descend"), "it descends on %q, which is no outcome of its visit", w.Descend, deepestOutcomes(visit))
	}
}

func deepestOutcomes(n *node) (outcomes []string) {
	for _, outcome := range n.decision.policy.Outcomes {
		child := n.branch(outcome)
		if child != nil && child.decision != nil {
			outcomes = append(outcomes, deepestOutcomes(child)...)
		} else {
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}

// bound is the most that visits of this bound can come to.
func (w *Walk) bound(visit bound) bound {
	if w.Build != nil {
		visit = callBound(jev.Questions{})
	}
	visits := cmp.Or(w.MaxSize, defaultWalkSize) / visit.calls
	return bound{visits * visit.calls, visits * visit.tokens, visits * visit.open}
}

type walk struct {
	Walk
	over    *script.Program
	options *Options
}

// walking is a walk's work, and afterwards its output.
type walking struct {
	visits []visit // a visit's frame has its place here as its count
	calls  int
}

type visit struct {
	*frame
	position []int
	edge     string
}

func (w *walk) start(f *frame) {
	f.work, f.count = &walking{}, 1
	w.spread(f, visit{frame: f}, f.decisionAbove())
	w.leave(f)
}

func (w *walk) resume(f, child *frame) {
	d := child.work.(*deciding)
	if d.deepest() == w.Descend {
		w.spread(f, f.work.(*walking).visits[child.count], d)
	}
	w.leave(f)
}

func (*walk) leave(f *frame) {
	f.count--
	if f.count == 0 && !f.closed {
		f.finish(f.work)
	}
}

// spread visits the items under the input of a visit, or of the walk.
func (w *walk) spread(f *frame, under visit, above *deciding) {
	listed, err := w.over.Run(under.frame)
	items, ok := value.Items(listed)
	switch {
	case err != nil:
		f.fail(ending.BadCode, err.Error())
	case !ok:
		f.fail(ending.BadCode, "over must give a list")
	case len(items) > 0 && len(under.position) == w.MaxDepth:
		f.fail(ending.TreeLimit, fmt.Sprintf("the tree is more than %d levels deep", w.MaxDepth))
	}
	for i := 0; i < len(items) && !f.closed; i++ {
		v := visit{position: append(slices.Clip(under.position), i), edge: strconv.Itoa(i)}
		if under.edge != "" {
			v.edge = under.edge + "." + v.edge
		}
		w.visit(f, items[i], v, above)
	}
}

func (w *walk) visit(f *frame, item any, v visit, above *deciding) {
	n, err := w.decisionFor(f, item)
	if err != nil {
		f.fail(ending.BadCode, err.Error())
		return
	}
	work := f.work.(*walking)
	work.calls += n.most.calls
	if work.calls > w.MaxSize {
		f.fail(ending.TreeLimit, fmt.Sprintf("the tree needs more than %d calls", w.MaxSize))
		return
	}
	_ = f.Hold(n.room * visitSize) // begin refuses it
	d := f.prepareDecision(n, item, above)
	id, _ := value.AppendText(nil, value.At(item, []string{"id"}))
	d.key, d.salt, d.count = cmp.Or(string(id), v.edge), uint64(luck.Key(f.salt).For(v.edge)), len(work.visits)
	v.frame = d.frame
	work.visits = append(work.visits, v)
	f.count++
	d.begin(v.edge)
}

// decisionFor is the walk's visit, or else compiles what Build makes of the item.
func (w *walk) decisionFor(f *frame, item any) (*node, error) {
	place := f.node.children[0]
	if w.Build == nil {
		return place, nil
	}
	spec, err := w.Build(Scope{&frame{it: f.it, node: place, input: item}})
	if spec == nil || err != nil {
		return nil, cmp.Or(err, fmt.Errorf("no decision was built at %s", place.Path))
	}
	c := &compiler{options: w.options, inWalk: true, built: true, keyPrefix: place.Path + "."}
	err = c.tree(spec, place.NodeInfo)
	for i, n := range c.nodes {
		n.Path, n.recorded = place.Path, i == 0
	}
	return c.nodes[0], err
}

// Expand implements value.Lazy. The order is the tree's, however the replies came.
func (w *walking) Expand() any {
	slices.SortFunc(w.visits, func(a, b visit) int { return slices.Compare(a.position, b.position) })
	o := &value.Object{}
	for _, v := range w.visits {
		o.Keys, o.Values = append(o.Keys, v.edge), append(o.Values, v.output)
	}
	return o
}

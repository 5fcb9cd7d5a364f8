package scenarios

import (
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/slice"
)

// A kind is how one kind of node is written in a file.
type kind struct {
	name     string
	jevchain bool     // whether that format has it
	keys     []string // beside kind, id, title and description
	read     func(r *reader, n *document.Node, id, title string) Node
}

// kinds is a function because its entries refer back to it, through their children.
func kinds() []kind {
	return []kind{
		{"ask", true, in("questions", "state", "model"), (*reader).ask},
		{"parallel", true, in("branches", "copies", "each", "join"), (*reader).parallel},
		{"chain", true, in("steps"), (*reader).chain},
		{"route", true, in("ask", "alsoAsk", "state", "model", "branches", "lowConfidence"), (*reader).route},
		{"gate", true, in("ask", "alsoAsk", "state", "model", "pass", "then", "otherwise", "unsure"), (*reader).gate},
		{"cascade", true, in("tiers", "fallback"), (*reader).cascade},
		{"emit", true, in("value"), (*reader).emit},
		{"step", true, in("run", "ref", "timeoutMs", "retries"), (*reader).step},
		{"wait", false, in("for", "spread"), (*reader).wait},
		{"decision", false, in("questions", "model", "when", "else", "branch", "speculative", "shape", "key", "previous",
			"memory"), (*reader).decision},
		{"walk", false, in("over", "visit", "descend", "maxDepth", "maxSize"), (*reader).walk},
	}
}

// node reads a node. One that is absent or null is nil.
func (r *reader) node(n *document.Node) Node {
	if n == nil || n.Is(document.Null) || r.err != nil {
		return nil
	}
	if len(r.sources) >= maxNodes {
		r.fail(n.Errorf("the scenario has more than %d nodes", maxNodes))
	}
	known := slices.DeleteFunc(kinds(), func(k kind) bool { return r.foreign && !k.jevchain })
	names := slice.Map(known, func(k kind) string { return k.name })
	r.need(n, "kind")
	i := slices.Index(names, r.oneOf(n, "kind", names))
	if r.err != nil {
		return nil
	}
	r.only(n, append(in("kind", "id", "title", "description"), known[i].keys...)...)
	if r.foreign && r.text(n, "id") == "" {
		r.fail(n.Errorf("the %s has no id", names[i]))
	}
	node := known[i].read(r, n, r.text(n, "id"), r.text(n, "title"))
	r.sources[node] = n
	return node
}

func (r *reader) branches(n *document.Node) []Branch {
	return slice.Map(take(r, n.Members), func(m *document.Node) Branch { return Branch{m.Key, r.node(m)} })
}

func (r *reader) ask(n *document.Node, id, title string) Node {
	a := &Ask{ID: id, Title: title, Questions: r.questions(n.Get("questions")), State: r.template(n.Get("state")),
		Model: r.text(n, "model")}
	if len(a.Questions) == 0 && (r.foreign || n.Member("questions") != nil) {
		r.fail(n.Errorf("the ask has no questions"))
	}
	return a
}

func (r *reader) parallel(n *document.Node, id, title string) Node {
	p := &Parallel{ID: id, Title: title, Branches: r.branches(n.Get("branches")), Join: r.expression(n.Get("join"))}
	if !r.foreign {
		p.Copies, p.Each = r.int(n, "copies"), r.node(n.Get("each"))
	}
	return p
}

func (r *reader) chain(n *document.Node, id, title string) Node {
	return &Chain{ID: id, Title: title, Steps: slice.Map(r.items(n.Get("steps")), r.node)}
}

func (r *reader) route(n *document.Node, id, title string) Node {
	low := n.Get("lowConfidence")
	r.only(low, "below", "then")
	return &Route{
		ID: id, Title: title, Ask: r.question(r.need(n, "ask")), AlsoAsk: r.questions(n.Get("alsoAsk")),
		State: r.template(n.Get("state")), Model: r.text(n, "model"), Branches: r.branches(r.need(n, "branches")),
		Below: take(r, r.need(low, "below").Float), LowConfidence: r.node(r.need(low, "then")),
	}
}

func (r *reader) gate(n *document.Node, id, title string) Node {
	pass, unsure := r.need(n, "pass"), n.Get("unsure")
	r.only(pass, "min", "max", "label")
	r.only(unsure, "margin", "minConfidence", "then")
	if !r.foreign && unsure != nil && unsure.Get("margin") == nil && unsure.Get("minConfidence") == nil {
		r.fail(unsure.Errorf("unsure needs a margin or a minConfidence"))
	}
	return &Gate{
		ID: id, Title: title, Ask: r.question(r.need(n, "ask")), AlsoAsk: r.questions(n.Get("alsoAsk")),
		State: r.template(n.Get("state")), Model: r.text(n, "model"),
		Min: ifGiven(pass, "min", r.float), Max: ifGiven(pass, "max", r.float), Label: r.text(pass, "label"),
		Then: r.node(r.need(n, "then")), Otherwise: r.node(n.Get("otherwise")), Unsure: r.node(r.need(unsure, "then")),
		Margin: r.float(unsure, "margin"), MinConfidence: r.float(unsure, "minConfidence"),
	}
}

func (r *reader) cascade(n *document.Node, id, title string) Node {
	tiers := slice.Map(r.items(n.Get("tiers")), func(tier *document.Node) Tier {
		r.only(tier, "id", "title", "ask", "state", "model", "minConfidence")
		return Tier{
			ID: r.text(tier, "id"), Ask: r.question(r.need(tier, "ask")), State: r.template(tier.Get("state")),
			Model: r.text(tier, "model"), MinConfidence: take(r, r.need(tier, "minConfidence").Float),
		}
	})
	return &Cascade{ID: id, Title: title, Tiers: tiers, Fallback: r.node(r.need(n, "fallback"))}
}

func (r *reader) emit(n *document.Node, id, title string) Node {
	return &Emit{ID: id, Title: title, Value: r.template(n.Get("value"))}
}

func (r *reader) step(n *document.Node, id, title string) Node {
	timeout := min(r.float(n, "timeoutMs"), float64(maxWait/time.Millisecond)) * float64(time.Millisecond)
	return &Step{ID: id, Title: title, Run: r.expression(r.need(n, "run")), Timeout: time.Duration(timeout),
		Retries: r.int(n, "retries")}
}

func (r *reader) wait(n *document.Node, id, title string) Node {
	if n.Get("for") == nil && n.Get("spread") == nil {
		r.fail(n.Errorf("a wait needs for or spread, such as 20ms"))
	}
	return &Wait{ID: id, Title: title, For: r.duration(n, "for"), Spread: ifGiven(n, "spread", r.duration)}
}

func (r *reader) decision(n *document.Node, id, title string) Node {
	return &Decision{
		ID: id, Title: title, Questions: r.questions(n.Get("questions")), Model: r.text(n, "model"),
		Else: r.text(n, "else"), Speculative: take(r, n.Get("speculative").Bool), Shape: r.shape(n.Get("shape")),
		Key: r.template(n.Get("key")), Previous: r.template(n.Get("previous")), Memory: ifGiven(n, "memory", r.int),
		When: slice.Map(r.items(n.Get("when")), r.clause), Branches: r.branches(n.Get("branch")),
	}
}

func (r *reader) shape(n *document.Node) Code {
	if !n.Is(document.List) {
		return r.template(n)
	}
	return append(Fields{}, r.texts(r.items(n))...)
}

func (r *reader) clause(n *document.Node) Clause {
	r.only(n, "outcome", "question", "label", "is", "value", "test", "hold", "enter", "exit")
	if n.Get("is") == nil && n.Get("test") == nil {
		r.need(n, "enter")
	}
	return Clause{
		Outcome: r.text(n, "outcome"), Question: r.text(n, "question"), Label: r.text(n, "label"), Is: r.text(n, "is"),
		Value: r.expression(n.Get("value")), Test: r.expression(n.Get("test")), Hold: r.expression(n.Get("hold")),
		Enter: r.float(n, "enter"), Exit: ifGiven(n, "exit", r.float),
	}
}

func (r *reader) walk(n *document.Node, id, title string) Node {
	w := &Walk{
		ID: id, Title: title, Over: r.expression(r.need(n, "over")), Descend: r.text(n, "descend"),
		MaxDepth: r.int(n, "maxDepth"), MaxSize: r.int(n, "maxSize"),
	}
	visit := r.node(r.need(n, "visit"))
	w.Visit, _ = visit.(*Decision)
	if visit != nil && w.Visit == nil {
		r.fail(n.Get("visit").Errorf("a walk's visit must be a decision"))
	}
	return w
}

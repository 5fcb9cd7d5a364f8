package harness

import "github.com/jevprobe/probe/internal/setting"

// spareDescriptors are left for files, listeners and the runtime.
const spareDescriptors = 32

func (p *Plan) checkDescriptors() error {
	if p.run.Simulated {
		return nil
	}
	n, most := p.openingConnections(), p.mostConnections()
	if n <= most {
		return nil
	}
	return setting.Concurrency.Faultf("%d connections at once need more than the %d open files that this process "+
		"may have; use %s %d or less, or raise the limit with ulimit -n",
		n, descriptorLimit(), setting.Concurrency, most)
}

// openingConnections is how many this process needs as its load starts.
func (p *Plan) openingConnections() int64 {
	l := p.load()
	return p.limited(l.Share(l.Shape().Together()), 1)
}

// mostConnections is how many the limit on open files has room for.
func (p *Plan) mostConnections() int64 {
	most := descriptorLimit() - spareDescriptors
	if p.profile != nil {
		most /= 2 // the mock's ends are in this process too
	}
	return max(most, 1)
}

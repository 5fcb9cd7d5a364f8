package harness

import (
	"fmt"
)

// spareDescriptors are left for files, listeners and the runtime.
const spareDescriptors = 32

func (p *Plan) checkDescriptors() error {
	if p.run.Simulated {
		return nil
	}
	if n, most := p.openingConnections(), p.mostConnections(); n > most {
		return fmt.Errorf("%d connections at once need more than the %d open files that this process may have; use -c %d or less, or raise the limit with ulimit -n",
			n, descriptorLimit(), most)
	}
	return nil
}

// openingConnections is how many this process needs as its load starts.
func (p *Plan) openingConnections() int64 {
	return p.limited(share(p.iterationsAtOnce(), p.run.Shard), 1)
}

// mostConnections is how many the limit on open files has room for.
func (p *Plan) mostConnections() int64 {
	most := descriptorLimit() - spareDescriptors
	if p.profile != nil {
		most /= 2 // the mock's ends are in this process too
	}
	return max(most, 1)
}

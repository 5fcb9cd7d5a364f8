// Package sent knows whether this process has sent anything to a target, so
// that no error can be reported as bad input once money may have been spent.
package sent

import "sync/atomic"

var marked atomic.Bool

// Mark is called before each request to a target.
func Mark() {
	if !marked.Load() { // a store would contend
		marked.Store(true)
	}
}

// Anything reports whether Mark has been called.
func Anything() bool { return marked.Load() }

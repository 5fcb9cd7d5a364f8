// Package nowait reads and writes sockets that never block.
//
// On Linux it does so without telling Go's scheduler. An ordinary system call
// in an idle process wakes the runtime's monitor thread, which then polls every
// 20 µs: that costs more than the call, and delays the next timer on that core.
package nowait

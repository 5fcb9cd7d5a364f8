//go:build !linux

package transport

func (*socket) unacknowledged() bool { return false }

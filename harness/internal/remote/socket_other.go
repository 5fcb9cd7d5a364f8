//go:build !linux

package remote

func (*socket) unacknowledged() bool { return false }

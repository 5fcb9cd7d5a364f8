package remote

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"syscall"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/setting"
)

// Winsock's numbers for the same two shortages.
const (
	wsaTooManyFiles = syscall.Errno(10024)
	wsaNoBuffers    = syscall.Errno(10055)
)

func outOfDescriptors(err error) bool {
	// A failed look-up keeps only the text of its cause.
	lookup, ok := errors.AsType[*net.DNSError](err)
	if ok && strings.Contains(lookup.Err, syscall.EMFILE.Error()) {
		return true
	}
	return isAny(err, syscall.EMFILE, syscall.ENFILE, wsaTooManyFiles)
}

func outOfPorts(err error) bool {
	// A machine that has no IPv6 gives the same error for any such address.
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Addr != nil && strings.HasPrefix(op.Addr.String(), "[") {
		return false
	}
	return isAny(err, syscall.EADDRNOTAVAIL, syscall.ENOBUFS, wsaNoBuffers)
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// dialFault classifies a failure to connect.
func dialFault(err error) gateway.Fault {
	switch {
	case outOfDescriptors(err), outOfPorts(err):
		return gateway.Exhausted
	case refusedTLS(err), errors.Is(err, errNoHTTP2):
		return gateway.Untrusted
	}
	return gateway.Unreachable
}

// refusedTLS reports whether either side refused the other's TLS.
func refusedTLS(err error) bool {
	// Package tls gives most of its errors no type.
	return strings.Contains(err.Error(), "tls: ")
}

// readFault classifies a failure to read a response.
func readFault(err error) gateway.Fault {
	if err == nil {
		return ""
	}
	_, network := errors.AsType[*net.OpError](err)
	switch {
	case network && refusedTLS(err): // a server asks for a client's certificate after the handshake
		return gateway.Untrusted
	case network, isAny(err, io.EOF, io.ErrUnexpectedEOF, errInterrupted):
		return gateway.Broken
	}
	return gateway.BadResponse
}

// errInterrupted marks an error that ended an exchange part way.
var errInterrupted = errors.New("the connection broke")

var errNotTaken = errors.New("the target did not take the request on this connection")

// explain words a fault. Equal causes get equal words, so that reports can group them.
func (e *Endpoint) explain(fault gateway.Fault, err error) string {
	return e.secrets.hide(e.describe(fault, err))
}

func (e *Endpoint) describe(fault gateway.Fault, err error) string {
	_, unknownCA := errors.AsType[x509.UnknownAuthorityError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	lower := fmt.Sprintf("lower the load with %s or %s", setting.Concurrency, setting.MaxInFlight)
	switch {
	case errors.Is(err, errNotTaken):
		return err.Error()
	case fault == gateway.Stale:
		return "the target had closed the idle connection"
	case outOfDescriptors(err):
		return "probe ran out of file descriptors, which is no fault of the target: raise `ulimit -n`, or " + lower
	case outOfPorts(err):
		return "probe found no local address or port free, which is no fault of the target: " + lower +
			", or widen the range of ports"
	case unknownCA:
		return "the certificate is signed by an unknown authority; to trust a private one, name its PEM file with " +
			setting.CA.String()
	case errors.Is(err, errNoHTTP2), e.http2 && strings.Contains(err.Error(), "no application protocol"):
		return fmt.Sprintf("%v; leave out %s", errNoHTTP2, setting.HTTP2)
	case notTLS:
		return "the server does not speak TLS; should the URL start with http://?"
	case fault == gateway.Unreachable && e.proxy != nil:
		return "connecting to " + address(e.url) + " through the proxy " + e.proxy.Host + ": " + rootCause(err)
	case fault == gateway.Unreachable:
		return "connecting to " + address(e.url) + ": " + rootCause(err)
	case fault == gateway.Broken:
		return "the connection broke before the whole response came: " + rootCause(err)
	}
	return rootCause(err)
}

// rootCause leaves out the addresses in an error, whose local port differs every time.
func rootCause(err error) string {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return lookup.Err[strings.LastIndex(lookup.Err, ": ")+1:]
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "no connection in " + connectTime.String()
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	if isAny(err, io.EOF, io.ErrUnexpectedEOF) {
		return "closed by the other end"
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err.Error()
	}
	return strings.TrimPrefix(err.Error(), errInterrupted.Error()+": ")
}

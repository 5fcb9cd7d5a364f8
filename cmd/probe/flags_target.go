package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/transport"
)

func targetFlags(fs *pflag.FlagSet, o *transport.Options) {
	fs.Var(notEmpty(&o.Target), "target",
		strings.Join(harness.Targets(), ", ")+", or an endpoint's full `URL` (mock)")
	fs.Var(notEmpty(&o.Wire), "wire", "the `name` of the URL's protocol, if its path does not tell: "+
		strings.Join(wire.Names(), ", "))
	fs.StringVar(&o.Model, "model", "", "the model's `name` (the target's usual one)")
	fs.StringVar(&o.KeyEnv, "key-env", "", "the environment `variable` that holds the key")
	fs.StringVar(&o.EnvFile, "env-file", "", "a .env `file` that sets the key's variable")
	fs.StringArrayVar(&o.Headers, "header", nil, "an extra request header: `'Name: value'` (repeatable)")
	fs.StringVar(&o.CA, "ca", "", "a PEM `file` of private certificate authorities to trust")
	fs.BoolVar(&o.HTTP2, "http2", false, "speak HTTP/2 to the target, not HTTP/1.1")
	fs.BoolVar(&o.Preconnect, "preconnect", false, "open the connections before the clock starts")
}

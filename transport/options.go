// Package transport has the settings that say where a run's attempts go, and how they get there.
package transport

// Options say where attempts go and how. The zero value is the mock.
type Options struct {
	Target  string // mock, a named target, or an endpoint's full URL
	Wire    string // vercel, vercel-typesafe, typesafe or openrouter; "" is the one that the URL's path tells
	Model   string // "" is the usual name on the target's wire
	KeyEnv  string // the environment variable that holds the key
	EnvFile string // a .env file, for a variable that the environment lacks
	// KeyOptional lets a target resolve without its key, for a plan that sends nothing.
	KeyOptional bool

	Headers []string // each "Name: value"
	CA      string   // a PEM file of certificates to trust beside the system's
	HTTP2   bool
	// Preconnect opens the connections before the clock starts.
	Preconnect bool
}

// IsMock reports whether the target is the run's own mock.
func (o Options) IsMock() bool { return o.Target == "" || o.Target == "mock" }

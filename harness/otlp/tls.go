package otlp

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
)

// tlsFromEnvironment reads OpenTelemetry's usual variables, which the SDK does not apply to a caller's transport.
func tlsFromEnvironment() (*tls.Config, error) {
	path := func(name string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	config := &tls.Config{}
	if path("CERTIFICATE") != "" {
		pem, err := os.ReadFile(path("CERTIFICATE"))
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no certificate in PEM", path("CERTIFICATE"))
		}
	}
	if path("CLIENT_CERTIFICATE") != "" {
		own, err := tls.LoadX509KeyPair(path("CLIENT_CERTIFICATE"), path("CLIENT_KEY"))
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{own}
	}
	return config, nil
}

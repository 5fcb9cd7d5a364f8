package otlp

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// variable reads one of OpenTelemetry's usual variables for an exporter.
func variable(name string) string {
	return strings.TrimSpace(
		cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name)))
}

// headerFromEnvironment passes over a malformed entry, as OpenTelemetry's exporters do.
func headerFromEnvironment() http.Header {
	header := http.Header{}
	for entry := range strings.SplitSeq(variable("HEADERS"), ",") {
		name, escaped, found := strings.Cut(entry, "=")
		name = strings.TrimSpace(name)
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if found && err == nil && httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value) {
			header.Set(name, value)
		}
	}
	header.Set("Content-Type", "application/x-protobuf")
	if strings.EqualFold(variable("COMPRESSION"), "gzip") {
		header.Set("Content-Encoding", "gzip")
	}
	return header
}

func tlsFromEnvironment() (*tls.Config, error) {
	config := &tls.Config{}
	if variable("CERTIFICATE") != "" {
		pem, err := os.ReadFile(variable("CERTIFICATE"))
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no certificate in PEM", variable("CERTIFICATE"))
		}
	}
	if variable("CLIENT_CERTIFICATE") != "" {
		own, err := tls.LoadX509KeyPair(variable("CLIENT_CERTIFICATE"), variable("CLIENT_KEY"))
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{own}
	}
	return config, nil
}

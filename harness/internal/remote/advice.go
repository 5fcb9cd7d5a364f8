package remote

import (
	"fmt"
	"net/http"

	"github.com/jevprobe/probe/internal/setting"
)

// Advice says what to do about a 401, 402 or 403 from the endpoint. It is "" for other statuses.
func (e *Endpoint) Advice(status int) string {
	account := "the target's account"
	if e.Named {
		account = "your " + e.vendor.account + " account"
	}
	switch {
	case status == http.StatusPaymentRequired:
		return "Add credit to " + account + ", or raise its budget."
	case status != http.StatusUnauthorized && status != http.StatusForbidden:
		return ""
	case e.keyEnv == "" && e.Keyed:
		return fmt.Sprintf("Check the credentials in %s and %s, or give a key with %s NAME.",
			setting.Target, setting.Header, setting.KeyEnv)
	case e.keyEnv == "":
		return fmt.Sprintf("No key was sent. Put one in an environment variable, and name that with %s NAME.",
			setting.KeyEnv)
	case status == http.StatusUnauthorized:
		return "Check that the key in " + e.keyEnv + " is whole, current and from " + account + "."
	}
	return "Check in " + account + " that the key in " + e.keyEnv + " may use the model " + e.Model +
		", and that no firewall blocks this machine or these states."
}

package transport

import "net/http"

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
		return "Check the credentials in --target and --header, or give a key with --key-env NAME."
	case e.keyEnv == "":
		return "No key was sent. Put one in an environment variable, and name that with --key-env NAME."
	case status == http.StatusUnauthorized:
		return "Check that the key in " + e.keyEnv + " is whole, current and from " + account + "."
	}
	return "Check in " + account + " that the key in " + e.keyEnv + " may use the model " + e.Model +
		", and that no firewall blocks this machine or these states."
}

package transport

import "errors"

// KeyVariable names the environment variable that holds the target's key, or
// is "" if it gets none. The name is safe to print.
func (o Options) KeyVariable() (string, error) {
	if o.IsMock() {
		return "", nil
	}
	e, err := o.locate()
	if err != nil {
		return "", err
	}
	variable, err := e.keyVariable(o)
	if variable != "" && !usualVariable.MatchString(variable) {
		return "", errors.New("--key-env looks like a key, not a variable's name; use a name of short words in capitals, such as GATEWAY_KEY")
	}
	return variable, err
}

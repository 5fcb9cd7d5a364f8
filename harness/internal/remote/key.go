package remote

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-envparse"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/transport"
)

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.]*$`)
	// usualVariable matches the names that are safe to repeat: the user may have given the key itself.
	usualVariable = regexp.MustCompile(`^[A-Z]{1,16}[0-9]{0,2}(_[A-Z]{0,16}[0-9]{0,2})*$`)
	keyText       = regexp.MustCompile(`^[!-~]+$`)
)

// authorize gives the endpoint the credentials that are meant for it, and no others.
func (e *Endpoint) authorize(o transport.Options) error {
	e.header = http.Header{}
	e.secrets.addURL(e.url)
	segments, _ := splitPath(e.url)
	secret := slices.DeleteFunc(segments, plainSegment.MatchString)
	e.MayBill = len(secret) > 0 || e.url.RawQuery != ""
	for _, part := range append(secret, strings.Join(secret, "/")) {
		e.secrets.addValue(part)
	}
	user := e.url.User
	if user != nil {
		e.Keyed = true
		e.header.Set("Authorization", "Basic "+basicCredentials(user))
		e.url.User = nil
	}
	for name := range e.url.Query() {
		e.Keyed = e.Keyed || credentialName.MatchString(name)
	}

	variable, err := e.keyVariable(o)
	if err != nil || variable == "" {
		return err
	}
	key, err := readKey(variable, o.EnvFile)
	if err != nil {
		return err
	}
	e.Keyed, e.keyEnv = true, fmt.Sprintf("the variable that %s names", setting.KeyEnv)
	if usualVariable.MatchString(variable) {
		e.keyEnv = variable
	}
	switch {
	case key == "" && o.KeyOptional:
		return nil
	case key == "" && o.EnvFile != "":
		return setting.KeyEnv.Faultf("no key: %s is set neither in the environment nor in the %s",
			e.keyEnv, setting.EnvFile)
	case key == "":
		return setting.KeyEnv.Faultf("no key: %s is not set; export it, or name a file that sets it with %s",
			e.keyEnv, setting.EnvFile)
	case strings.Contains(key, "`"):
		return setting.KeyEnv.Faultf("the key in %s has a backtick; quote it with ' or \" instead", e.keyEnv)
	case !keyText.MatchString(key):
		return setting.KeyEnv.Faultf("the key in %s has a space, a control character or one outside ASCII", e.keyEnv)
	}
	e.secrets.addKey(key)
	e.name = e.secrets.hideKeys(e.name)
	e.header.Set("Authorization", "Bearer "+key)
	return nil
}

// KeyVariable names the environment variable that holds the target's key, or
// is "" if it gets none. The name is safe to print.
func KeyVariable(o transport.Options) (string, error) {
	if o.IsMock() {
		return "", nil
	}
	e, err := locate(o)
	if err != nil {
		return "", err
	}
	variable, err := e.keyVariable(o)
	if variable != "" && !usualVariable.MatchString(variable) {
		return "", setting.KeyEnv.Errorf(
			"looks like a key, not a variable's name; use a name of short words in capitals, such as GATEWAY_KEY")
	}
	return variable, err
}

// keyVariable is where the target's key is, or "" when it gets none.
func (e *Endpoint) keyVariable(o transport.Options) (string, error) {
	if o.KeyEnv != "" && !variableName.MatchString(o.KeyEnv) {
		return "", setting.KeyEnv.Errorf("takes the name of an environment variable, not a key")
	}
	for _, t := range namedTargets {
		if e.Named && t != e.vendor && o.KeyEnv == t.keyEnv {
			return "", setting.KeyEnv.Wrap(
				fmt.Errorf("%s is the key of %s, and is not sent to %s", t.keyEnv, t.name, e.vendor.name))
		}
	}
	if e.Named && o.Target == e.vendor.name {
		return cmp.Or(o.KeyEnv, e.vendor.keyEnv), nil
	}
	if o.KeyEnv == "" && o.EnvFile != "" {
		return "", setting.EnvFile.Wrap(fmt.Errorf("a URL gets no key unless %s names its variable", setting.KeyEnv))
	}
	return o.KeyEnv, nil
}

// readKey prefers the environment to the file, as other readers of .env files do.
func readKey(variable, envFile string) (string, error) {
	var inFile map[string]string
	if envFile != "" {
		text, err := textfile.Read(envFile, textfile.MiB)
		if err != nil {
			return "", setting.EnvFile.Wrap(err)
		}
		inFile, err = envparse.Parse(bytes.NewReader(text))
		if bad, ok := errors.AsType[*envparse.ParseError](err); ok {
			return "", setting.EnvFile.Wrap(textfile.Errorf(envFile, bad.Line,
				"not NAME=value (%v); mend the line, or export the key's variable instead", bad.Err))
		}
	}
	return cmp.Or(strings.TrimSpace(os.Getenv(variable)), strings.TrimSpace(inFile[variable])), nil
}

var errKeyInPlainHTTP = errors.New("a key or password is never sent over plain HTTP beyond loopback; use https")

func basicCredentials(user *url.Userinfo) string {
	password, _ := user.Password()
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}

package remote

import (
	"net/url"
	"strings"
	"unicode"
)

// secrets are what an endpoint is sent and no output may hold.
type secrets struct {
	// keys are pieces of keys. Servers echo a key cut short or escaped, so any piece is hidden.
	keys []string
	// values may or may not be secret, and are hidden where they stand whole.
	values []string
}

const (
	pieceLength   = 8
	shortestValue = 6 // hiding "1" or "prod" would garble messages and protect nothing
	hidden        = "[hidden]"
	longestText   = 300 // characters
)

func (s *secrets) addKey(key string) {
	if key != "" && len(key) < pieceLength {
		s.keys = append(s.keys, key, url.QueryEscape(key))
	}
	for _, spelling := range []string{key, url.QueryEscape(key)} {
		for i := 0; i+pieceLength <= len(spelling); i++ {
			s.keys = append(s.keys, spelling[i:i+pieceLength])
		}
		if url.QueryEscape(key) == key {
			break
		}
	}
}

func (s *secrets) addValue(value string) {
	if len(value) >= 2*pieceLength && !strings.Contains(value, " ") { // it looks like a key
		s.addKey(value)
	} else if len(value) >= shortestValue {
		s.values = append(s.values, value, url.QueryEscape(value), url.PathEscape(value))
	}
}

// addURL adds the credentials and the query of u, which may be nil.
func (s *secrets) addURL(u *url.URL) {
	if u == nil {
		return
	}
	if user := u.User; user != nil {
		s.addKey(basicCredentials(user.Username(), password(user)))
		s.addKey(password(user))
		s.addValue(user.Username())
	}
	for parameter := range strings.SplitSeq(u.RawQuery, "&") {
		name, raw, found := strings.Cut(parameter, "=")
		if !found {
			raw = name
		}
		value, _ := url.QueryUnescape(raw)
		add := s.addValue
		if credentialName.MatchString(name) {
			add = s.addKey
		}
		add(raw)
		add(value)
	}
}

func password(user *url.Userinfo) string {
	password, _ := user.Password()
	return password
}

// revealedBy reports whether text is made of a key.
func (s *secrets) revealedBy(text string) bool { return s.hideKeys(text) == hidden }

func (s *secrets) hideKeys(text string) string { return cover(text, s.keys) }

// hide makes a server's or a library's text fit for output: one short, printable line with no secret.
func (s *secrets) hide(text string) string {
	text = strings.Map(printable, text[:min(len(text), 4*longestText+1024)])
	text = cover(text, s.keys, s.values)
	if strings.Contains(text, "  ") {
		text = strings.Join(strings.Fields(text), " ")
	}
	if len(text) > longestText {
		if runes := []rune(text); len(runes) > longestText {
			text = string(runes[:longestText]) + "..."
		}
	}
	return strings.TrimSpace(text)
}

func printable(r rune) rune {
	switch {
	case unicode.IsPrint(r):
		return r
	case unicode.IsSpace(r):
		return ' '
	}
	return -1
}

// cover replaces each stretch of text that is made of the pieces.
func cover(text string, lists ...[]string) string {
	var covered []bool
	for _, pieces := range lists {
		for _, piece := range pieces {
			for at := 0; ; at++ {
				i := strings.Index(text[at:], piece)
				if i < 0 {
					break
				}
				if covered == nil {
					covered = make([]bool, len(text))
				}
				at += i
				for j := range len(piece) {
					covered[at+j] = true
				}
			}
		}
	}
	if covered == nil {
		return text
	}
	var out strings.Builder
	for i := range len(text) {
		if !covered[i] {
			out.WriteByte(text[i])
		} else if i == 0 || !covered[i-1] {
			out.WriteString(hidden)
		}
	}
	return out.String()
}

package remote

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// secrets are what an endpoint is sent and no output may hold, in any letter case.
type secrets struct {
	// keys are pieces of keys. Servers echo a key cut short or encoded, so any piece of any spelling is hidden.
	keys pieces
	// values may or may not be secret, and are hidden where they stand whole.
	values pieces
}

// pieces are sets of texts in lower case, by their length.
type pieces map[int]map[string]bool

func (p *pieces) add(text string) {
	if *p == nil {
		*p = pieces{}
	}
	if (*p)[len(text)] == nil {
		(*p)[len(text)] = map[string]bool{}
	}
	(*p)[len(text)][lowerASCII(text)] = true
}

const (
	pieceLength   = 8
	shortestValue = 6 // hiding "1" or "prod" would garble messages and protect nothing
	hidden        = "[hidden]"
	longestText   = 300 // characters
)

// spellings are the forms of a secret that unescape does not undo.
func spellings(secret string) []string {
	forms := []string{
		secret, unescape(secret), strings.ReplaceAll(secret, " ", "+"), hex.EncodeToString([]byte(secret)),
	}
	// Base64 depends on where the secret starts within a group of three bytes.
	for before := range 3 {
		padded := append(make([]byte, before), secret...)
		for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			from, to := (before*8+5)/6, len(padded)*8/6 // the digits that only the secret decides
			if to-from >= shortestValue {
				forms = append(forms, alphabet.EncodeToString(padded)[from:to])
			}
		}
	}
	return forms
}

func (s *secrets) addKey(key string) {
	for _, form := range spellings(key) {
		length := min(len(form), pieceLength)
		for i := 0; length > 0 && i+length <= len(form); i++ {
			s.keys.add(form[i : i+length])
		}
	}
}

func (s *secrets) addValue(value string) {
	if len(value) >= 2*pieceLength && !strings.Contains(value, " ") { // it looks like a key
		s.addKey(value)
	} else if len(value) >= shortestValue {
		for _, form := range spellings(value) {
			s.values.add(form)
		}
	}
}

// addURL adds the credentials and the query of u, which may be nil.
func (s *secrets) addURL(u *url.URL) {
	if u == nil {
		return
	}
	user := u.User
	if user != nil {
		s.addKey(basicCredentials(user))
		password, _ := user.Password()
		s.addKey(password)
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

func (s *secrets) hideKeys(text string) string { return cover(text, s.keys) }

// hide makes a server's or a library's text fit for output: one short, printable line with no secret.
func (s *secrets) hide(text string) string {
	text = strings.Map(printable, text[:min(len(text), 4*longestText+1024)])
	text = cover(text, s.keys, s.values)
	if strings.Contains(text, "  ") {
		text = strings.Join(strings.Fields(text), " ")
	}
	if utf8.RuneCountInString(text) > longestText {
		text = string([]rune(text)[:longestText]) + "..."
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

// cover replaces each stretch of text that is made of the pieces. If escapes hide some, it undoes the escapes.
func cover(text string, lists ...pieces) string {
	plain := unescape(text)
	covered := coverAsIs(plain, lists)
	if covered != plain {
		return covered
	}
	return coverAsIs(text, lists)
}

func coverAsIs(text string, lists []pieces) string {
	lower, covered := lowerASCII(text), make([]bool, len(text))
	for _, list := range lists {
		for length, set := range list {
			for i := 0; i+length <= len(text); i++ {
				if set[lower[i:i+length]] {
					copy(covered[i:], slices.Repeat([]bool{true}, length))
				}
			}
		}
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

// lowerASCII leaves every byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

var escape = regexp.MustCompile(`(?i)(%|\\+x|\\+u00)[2-7][0-9a-f]|\\+[/"']`)

// unescape undoes the escapes that URLs, JSON and HTML have for printable ASCII, up to three deep.
func unescape(text string) string {
	for range 3 {
		if !strings.ContainsAny(text, `%\&`) {
			break
		}
		text = escape.ReplaceAllStringFunc(html.UnescapeString(text), func(escaped string) string {
			code, err := strconv.ParseUint(escaped[len(escaped)-2:], 16, 8)
			if err != nil {
				return escaped[len(escaped)-1:]
			}
			return string(rune(code))
		})
		text = strings.Map(printable, text)
	}
	return text
}

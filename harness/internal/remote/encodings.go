package remote

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/valyala/fasthttp"
)

var decompressors = map[string]func(dst, src []byte, limit int) ([]byte, error){
	"gzip":    fasthttp.AppendGunzipBytesWithLimit,
	"x-gzip":  fasthttp.AppendGunzipBytesWithLimit,
	"deflate": inflate,
	"br":      fasthttp.AppendUnbrotliBytesWithLimit,
	"zstd":    fasthttp.AppendUnzstdBytesWithLimit,
}

// Decompress appends body to dst with its Content-Encoding undone.
// As in Node, a body whose encoding is unknown stays as it is.
func Decompress(dst, body []byte, encoding string) ([]byte, error) {
	if strings.Count(encoding, ",") >= 5 {
		return nil, errors.New("the response is compressed more than 5 times over")
	}
	first, later, layered := strings.Cut(encoding, ",")
	if layered {
		inner, err := Decompress(nil, body, later)
		if err != nil {
			return nil, err
		}
		body = inner
	}
	undo := decompressors[strings.ToLower(strings.TrimSpace(first))]
	if undo == nil {
		return append(dst, body...), nil
	}
	dst, err := undo(dst, body, maxBody)
	if errors.Is(err, fasthttp.ErrBodyTooLarge) || len(dst) > maxBody {
		return nil, errTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("the response is not valid %s: %s", first, err.Error())
	}
	return dst, nil
}

// inflate reads deflate with zlib's wrapper, as the standard has it, or without, as some servers send it.
func inflate(dst, src []byte, limit int) ([]byte, error) {
	const zlibMethod = 8
	if len(src) > 0 && src[0]&0x0f == zlibMethod {
		return fasthttp.AppendInflateBytesWithLimit(dst, src, limit)
	}
	out := bytes.NewBuffer(dst)
	_, err := out.ReadFrom(io.LimitReader(flate.NewReader(bytes.NewReader(src)), int64(limit)+1))
	return out.Bytes(), err
}

package mockgateway

import (
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/jev"
)

// NotJSON answers a share of the attempts with a 200 and a page of HTML, as a proxy in the way does.
type NotJSON struct {
	Rate Share `json:"rate"`
	Span
}

const proxyPage = "<html><head><title>Just a moment</title></head><body>Checking your browser.</body></html>\n"

func (f *NotJSON) arm(luck.Key) strike {
	return sometimes(f.Rate, func(x *exchange, _ luck.Key) {
		x.damage, x.garbled, x.reply.Fault = notJSON, true, jev.BadResponse
	})
}

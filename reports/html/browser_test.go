package html_test

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	chrome "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/jevprobe/probe/internal/fasttest"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/need"
)

//go:embed testdata/inspect.js
var inspectJS string

// A browser opens local pages in headless Chromium.
type browser struct {
	ctx context.Context

	mu       sync.Mutex
	requests []string
	messages []string
}

// The tests take turns in one browser, since it takes longer to start than to check a page.
var (
	shared      *browser
	stopBrowser = func() {}
)

func TestMain(m *testing.M) {
	fasttest.Main(m)
	stopBrowser()
}

func openBrowser(t *testing.T) *browser {
	t.Helper()
	path := need.Program(t, "chromium")
	if shared == nil {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
			chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(2*time.Minute))
		ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, closeTab := chromedp.NewContext(ctx)
		shared, stopBrowser = &browser{ctx: ctx}, func() { closeTab(); stop() }
		must.Do(chromedp.Listen(ctx, shared.hear))
		// A hidden page is laid out, and not painted.
		window := must.Get(chromedp.Call(ctx, chrome.GetWindowForTarget, chrome.GetWindowForTargetParams{}))
		must.Get(chromedp.Call(ctx, chrome.SetWindowBounds, chrome.SetWindowBoundsParams{
			WindowID: window.WindowID, Bounds: &chrome.Bounds{WindowState: chrome.WindowStateMinimized}}))
	}
	shared.mu.Lock()
	defer shared.mu.Unlock()
	shared.requests, shared.messages = nil, nil
	return shared
}

func (b *browser) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, e.Request.URL)
	case *log.EventEntryAdded:
		b.messages = append(b.messages, e.Entry.Text)
	case *runtime.EventConsoleAPICalled:
		b.messages = append(b.messages, "a call of console."+string(e.Type))
	case *runtime.EventExceptionThrown:
		b.messages = append(b.messages, e.ExceptionDetails.Text)
	}
}

// A view is how a reader meets a page.
type view struct {
	width         int64
	media, scheme string
}

// A4 has 703 px between the page's margins. A reader who likes the dark still prints on white.
var views = []view{
	{1280, "screen", "dark"}, {961, "screen", "light"}, {768, "screen", "light"}, {360, "screen", "dark"},
	{703, "print", "dark"},
}

func (b *browser) show(t *testing.T, v view) {
	t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: v.media,
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: v.scheme}}})
	if err := errors.Join(err, chromedp.Do(b.ctx, chromedp.EmulateViewport(v.width, 900))); err != nil {
		t.Fatal(err)
	}
}

// check fails the test unless the page is sound in every view, and shows each of texts as it is written.
func (b *browser) check(t *testing.T, page []byte, texts ...string) {
	t.Helper()
	for _, fault := range b.faults(t, page, texts...) {
		t.Error(fault)
	}
}

func addressOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func (b *browser) faults(t *testing.T, page []byte, texts ...string) (faults []string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, page, 0o600); err != nil {
		t.Fatal(err)
	}
	address := addressOf(path)
	if err := chromedp.Do(b.ctx, chromedp.Navigate(address)); err != nil {
		t.Fatal(err)
	}
	for _, v := range views {
		b.show(t, v)
		seen, err := chromedp.Run(b.ctx, chromedp.Evaluate[struct {
			Faults []string `json:"faults"`
			Text   string   `json:"text"`
			Width  int64    `json:"width"`
		}](inspectJS))
		if err != nil || seen.Width != v.width {
			t.Fatalf("%+v is %d px wide: %v", v, seen.Width, err)
		}
		for _, text := range texts {
			if !strings.Contains(seen.Text, text) {
				seen.Faults = append(seen.Faults, fmt.Sprintf("missing text: %q", text))
			}
		}
		for _, fault := range seen.Faults {
			faults = append(faults, fmt.Sprintf("%+v: %s", v, fault))
		}
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.Equal(b.requests, []string{address}) {
		faults = append(faults, fmt.Sprintf("requests: %q, want the page's own alone", b.requests))
	}
	for _, message := range b.messages {
		faults = append(faults, "console: "+message)
	}
	b.requests, b.messages = nil, nil
	return faults
}

func TestBrowserFindsEachKindOfFault(t *testing.T) {
	const svg = `<svg width="200" height="50">%s</svg>`
	b := openBrowser(t)
	for want, page := range map[string]string{
		"scrolls sideways": `<div style="width:500px">wide</div>`,
		"labels overlap":   fmt.Sprintf(svg, `<text x="10" y="20">one</text><text x="20" y="25">two</text>`),
		"label is cut off": fmt.Sprintf(svg, `<text x="190" y="20">outside</text>`),
		"too small":        fmt.Sprintf(svg, `<text x="10" y="20" font-size="5">tiny</text>`),
		"spills":           `<table style="table-layout:fixed;width:20px"><tr><td>unbreakable</table>`,
		"spills from its":  `<pre style="width:20px;overflow:auto">a long command</pre>`,
		"active element":   `<script></script>`,
		"console: ":        `<svg><path d="MNaN,0"/></svg>`,
		"requests: ":       `<p style="background:url(absent.png)">text</p>`,
		"not dark":         `<body style="background:white">`,
		"not white":        `<body style="background:black">`,
		"faint":            `<body style="background:white"><p style="color:silver">text</p>`,
		"faint label":      `<body style="background:#222">` + fmt.Sprintf(svg, `<text x="10" y="20">black</text>`),
		"out of view":      `<div class="scroll" style="overflow:auto"><table width="900"><tr><td width="800">a<td>FAIL</table></div>`,
		"past its column":  `<div class="scroll" style="width:50px"><table width="300"><tr><td>a</table></div>`,
		"missing text":     `<b>bold</b>`,
	} {
		faults := b.faults(t, []byte("<!DOCTYPE html>"+page), "<b>")
		if !slices.ContainsFunc(faults, func(f string) bool { return strings.Contains(f, want) }) {
			t.Errorf("%s: found %q, want %q among them", page, faults, want)
		}
	}
}

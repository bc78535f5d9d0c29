package launcher

import (
	"strings"

	"github.com/chromedp/chromedp"
)

var switches = []string{
	"headless", "hide-scrollbars", "mute-audio", "no-first-run", "no-default-browser-check",
	"password-store=basic", "use-mock-keychain", "force-color-profile=srgb", "disable-dev-shm-usage",

	// What does not go through a context's proxy goes nowhere: no name resolves, and the browser's
	// own proxy is such a name. The shell obeys the first WebRTC switch, and full Chromium the second.
	"host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	"proxy-server=socks5://no-way-out.invalid:1080", "proxy-bypass-list=<-loopback>", "disable-quic",
	"force-webrtc-ip-handling-policy=disable_non_proxied_udp", "webrtc-ip-handling-policy=disable_non_proxied_udp",
	"block-new-web-contents", "deny-permission-prompts",

	// Chromium detects every undeclared encoding but UTF-8.
	"blink-settings=defaultTextEncodingName=UTF-8",

	// A page that eats memory loses its renderer. Heavy applications use about half of this.
	"js-flags=--max-old-space-size=512" +
		// A page lives for about a second, in which optimising all but its hottest code costs more than it saves.
		" --invocation-count-for-maglev=8000 --invocation-count-for-turbofan=30000",

	// A context serves one caller, and with its frames in one process one session reads them all.
	"disable-site-isolation-trials",

	// Every tab is in the foreground.
	"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding",
	"disable-hang-monitor", "disable-back-forward-cache",

	// A process for the network would add a twentieth to a page's CPU in messages.
	"disable-gpu", "enable-features=NetworkServiceInProcess2",

	// Only a shared tab meets a script again, and its renderer still has the compiled code.
	"v8-cache-options=none",

	"disable-background-networking", "disable-breakpad", "disable-crash-reporter", "disable-component-update", "disable-default-apps",
	"disable-extensions", "disable-component-extensions-with-background-pages", "disable-sync", "disable-field-trial-config",
	"disable-client-side-phishing-detection", "metrics-recording-only", "no-pings",
}

var disabledFeatures = []string{
	"IsolateOrigins", "IsolateSandboxedIframes", "OriginAgentClusterDefaultEnable",
	// A spare renderer belongs to a context, and ours end before they could use one.
	"SpareRendererForSitePerProcess",
	// Full Chromium loads these two hidden pages for every window: a third of its CPU.
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup",
	// These hand work between threads, which costs more CPU than it saves time.
	"BackgroundResourceFetch", "ThreadedPreloadScanner", "ThreadedBodyLoader", "InlineScriptStreaming", "RenderDocument",
	"NetworkServiceDedicatedThread",
	// The caller chose the scheme.
	"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable",
	"Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication", "PaintHolding", "Prerender2",
}

// flags leaves the sandbox on; chromedp turns it off for root alone, whom Chromium refuses otherwise.
func flags() []chromedp.ExecAllocatorOption {
	options := []chromedp.ExecAllocatorOption{chromedp.Flag("disable-features", strings.Join(disabledFeatures, ","))}
	for _, flag := range switches {
		if name, value, ok := strings.Cut(flag, "="); ok {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	return options
}

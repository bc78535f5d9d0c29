package app

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"runtime"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"
	"go.uber.org/zap"

	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/limit"
)

// Network holds the settings of the way out.
type Network struct {
	AllowHosts, NoProxy []string
	AllowOnly           bool
	ProxyURL, CAFile    string
}

func (n *Network) bind(flags *pflag.FlagSet) {
	flags.Var(list{&n.AllowHosts}, "allow-hosts", "hosts, host:port or CIDRs to reach although they are not public")
	flags.BoolVar(&n.AllowOnly, "allow-only", false, "reach nothing but the allowed hosts")
	flags.StringVar(&n.ProxyURL, "proxy-url", "", "`URL` of an HTTP proxy to reach sites and models by, with any user:password@")
	flags.Var(list{&n.NoProxy}, "no-proxy", "domains, host:port or CIDRs to reach without that proxy")
	flags.StringVar(&n.CAFile, "ca-file", "", "`file` of certificate authorities to trust beside the system's")
}

// openNetwork returns the one way out, and the browser that takes it.
func (s Settings) openNetwork(cpu *limit.CPU, log *zap.Logger, metrics prometheus.Registerer) (*egress.Guard, *chromium.Pool, error) {
	config, err := s.egressConfig()
	if err != nil {
		return nil, nil, err
	}
	if s.CAFile != "" && runtime.GOOS != "linux" {
		log.Warn("on this system the browser does not read SB_CA_FILE; add its authorities to the system's trust store too")
	}
	if s.ProxyURL == "" && cmp.Or(os.Getenv("HTTPS_PROXY"), os.Getenv("https_proxy")) != "" {
		config.Advice = "HTTPS_PROXY is set, but only SB_PROXY_URL carries pages"
	}
	config.Metrics = metrics
	guard := egress.New(config)
	browser, err := chromium.New(chromium.Config{
		ChromePath: s.ChromePath, Size: s.PoolSize, Queue: s.QueueSize, CPU: cpu, Guard: guard, Logger: log, Metrics: metrics,
	})
	return guard, browser, err
}

// operatorTransport carries requests to the servers that settings name.
func (n *Network) operatorTransport() (http.RoundTripper, error) {
	config, err := n.egressConfig()
	if err != nil {
		return nil, err
	}
	return egress.OperatorTransport(config.Upstream, config.Authorities), nil
}

func (n *Network) egressConfig() (config egress.Config, err error) {
	if config.Policy, err = egress.ParsePolicy(n.AllowHosts, n.AllowOnly); err != nil {
		return config, err
	}
	if config.Upstream, err = egress.ParseUpstream(n.ProxyURL, n.NoProxy); err != nil {
		return config, err
	}
	if config.Authorities, err = readAuthorities(n.CAFile); err != nil {
		return config, fmt.Errorf("SB_CA_FILE: %w", err)
	}
	return config, nil
}

func readAuthorities(path string) ([]*x509.Certificate, error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return egress.ParseAuthorities(data)
}

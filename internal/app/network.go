package app

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"
	"go.uber.org/zap"

	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/browse/egress"
)

// Network holds the settings of the way out.
type Network struct {
	AllowHosts []string
	AllowOnly  bool
}

func (n *Network) bind(flags *pflag.FlagSet) {
	flags.Var(list{&n.AllowHosts}, "allow-hosts", "hosts, host:port or CIDRs to reach although they are not public")
	flags.BoolVar(&n.AllowOnly, "allow-only", false, "reach nothing but the allowed hosts")
}

// openNetwork returns the one way out, and the browser that takes it.
func (s Settings) openNetwork(log *zap.Logger, metrics prometheus.Registerer) (*egress.Guard, *chromium.Pool, error) {
	policy, err := egress.ParsePolicy(s.AllowHosts, s.AllowOnly)
	if err != nil {
		return nil, nil, err
	}
	guard := egress.New(egress.Config{Policy: policy, Metrics: metrics})
	browser, err := chromium.New(chromium.Config{
		ChromePath: s.ChromePath, Size: s.PoolSize, Queue: s.QueueSize, Guard: guard, Logger: log, Metrics: metrics,
	})
	return guard, browser, err
}

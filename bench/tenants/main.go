// Command tenants measures what idle tenants cost, and how one tenant's flood slows another.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"

	"semantic-browser/bench/harness"
)

var (
	binary  = flag.String("binary", "bin/semantic-browser", "the server")
	tenants = flag.Int("tenants", 200, "idle tenants")
	pages   = flag.Int("pages", 8, "pages that are timed in each round")
	callers = flag.Int("callers", 64, "callers of the flood")
)

const header = "X-Tenant"

type object = map[string]any

func main() {
	log.SetFlags(0)
	flag.Parse()
	site, err := harness.ServeFolder(harness.PythonDocs)
	if err != nil {
		log.Fatal(err)
	}
	for _, measure := range []func(*harness.Server, *harness.Site) error{floods, idle} {
		server, err := harness.StartServer(*binary, "SB_AUTH=gateway", "SB_TENANT_HEADER="+header)
		if err == nil {
			err = errors.Join(measure(server, site), server.Close())
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println()
	}
	site.Close()
}

package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"

	"github.com/hashicorp/go-plugin"
)

// reattachConfig returns how to reach a provider that runs under a debugger, or nil if the environment names none.
func reattachConfig(addr address) (*plugin.ReattachConfig, error) {
	for _, variable := range []string{"PULUMI_BRIDGE_REATTACH_PROVIDERS", "TF_REATTACH_PROVIDERS"} {
		config, err := parseReattach(cmp.Or(os.Getenv(variable), "{}"), addr)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", variable, err)
		} else if config != nil {
			return config, nil
		}
	}
	return nil, nil
}

func parseReattach(text string, addr address) (*plugin.ReattachConfig, error) {
	var running map[string]struct {
		Protocol             plugin.Protocol
		ProtocolVersion, Pid int
		Test                 bool
		Addr                 struct{ Network, String string }
	}
	if err := json.Unmarshal([]byte(text), &running); err != nil {
		return nil, err
	}
	for source, p := range running {
		other, err := parseAddress(source)
		if err != nil {
			return nil, err
		} else if other != addr {
			continue
		}
		var socket net.Addr
		if p.Addr.Network == "tcp" {
			socket, err = net.ResolveTCPAddr(p.Addr.Network, p.Addr.String)
		} else {
			socket, err = net.ResolveUnixAddr(cmp.Or(p.Addr.Network, "(none)"), p.Addr.String)
		}
		return &plugin.ReattachConfig{
			Protocol:        p.Protocol,
			ProtocolVersion: cmp.Or(p.ProtocolVersion, 5),
			Pid:             p.Pid,
			Test:            p.Test,
			Addr:            socket,
		}, err
	}
	return nil, nil
}

package install

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"slices"

	"github.com/opentofu/svchost"
)

// config is what the user's CLI config files and environment say about installing providers.
type config struct {
	files            []string
	methods          []method
	methodsFile      string // the file with the provider_installation block; "" if the methods are implied
	overrides        map[address]string
	pluginCache      string
	trustPluginCache bool
	tokens           map[svchost.Hostname]string
	helper           []string // the credentials helper's name and arguments
	services         map[svchost.Hostname]string
	cacheDir         string
	caches           []cache
	warn             func(string)
}

// method is a block of provider_installation.
type method struct {
	kind             string
	path             string   // of a filesystem_mirror
	url              *url.URL // of a network_mirror
	include, exclude []pattern
}

func (m method) covers(addr address) bool {
	matches := func(p pattern) bool { return p.matches(addr) }
	isIncluded := len(m.include) == 0 || slices.ContainsFunc(m.include, matches)
	return isIncluded && !slices.ContainsFunc(m.exclude, matches)
}

func loadConfig(warn func(string)) (*config, error) {
	c := &config{
		warn:             warn,
		overrides:        map[address]string{},
		tokens:           map[svchost.Hostname]string{},
		services:         map[svchost.Hostname]string{},
		pluginCache:      os.Getenv("TF_PLUGIN_CACHE_DIR"),
		trustPluginCache: isOn(os.Getenv("TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE")),
	}
	for _, path := range configFiles() {
		settings, err := readSettings(path)
		if errors.Is(err, fs.ErrNotExist) {
			warn("the CLI config file " + path + " does not exist")
			continue
		} else if err != nil {
			return nil, err
		}
		c.files = append(c.files, path)
		if err := forEach(settings, func(s setting) error { return c.apply(path, s) }); err != nil {
			return nil, err
		}
	}
	if c.methodsFile == "" {
		for _, dir := range impliedMirrors() {
			c.methods = append(c.methods, method{kind: "filesystem_mirror", path: dir})
		}
		c.methods = append(c.methods, method{kind: "direct"})
	}
	return c, c.findCaches()
}

func isOn(text string) bool {
	return text != "" && text != "0" && text != "false"
}

func forEach(settings []setting, apply func(setting) error) error {
	var errs []error
	for _, s := range settings {
		errs = append(errs, apply(s))
	}
	return errors.Join(errs...)
}

// apply takes in one top-level setting. Those that are not about providers are ignored.
func (c *config) apply(path string, s setting) error {
	switch s.name {
	case "plugin_cache_dir":
		dir, err := s.text()
		c.pluginCache = cmp.Or(c.pluginCache, os.ExpandEnv(dir))
		return err
	case "plugin_cache_may_break_dependency_lock_file":
		text, err := s.text()
		c.trustPluginCache = c.trustPluginCache || isOn(text)
		return err
	case "credentials":
		return perHost(s, c.tokens, func(host setting) (string, error) { return host.argument("token") })
	case "host":
		return perHost(s, c.services, providersService)
	case "credentials_helper":
		return forEach(s.body, func(helper setting) error {
			args, err := helper.list("args")
			c.helper = append([]string{helper.name}, args...)
			return err
		})
	case "provider_installation":
		if c.methodsFile != "" && c.methodsFile != path {
			return s.errorf("%s has this block too, and only one is allowed", c.methodsFile)
		}
		c.methodsFile = path
		return forEach(s.body, c.addMethod)
	}
	return nil
}

// perHost reads a value from each block that has a host as its label, as in credentials "example.com" { ... }.
func perHost(s setting, values map[svchost.Hostname]string, read func(setting) (string, error)) error {
	return forEach(s.body, func(block setting) error {
		host, err := svchost.ForComparison(block.name)
		if err != nil || block.name == "token" { // Without a label, the argument token would pass for a host.
			return s.errorf("want a host name as the block's label")
		}
		if len(block.body) > 0 {
			values[host], err = read(block)
		}
		return err
	})
}

// providersService returns the URL of the registry that a host block declares, or "" if it declares none.
func providersService(host setting) (string, error) {
	for _, services := range host.body {
		for _, service := range services.body {
			if services.name == "services" && service.name == "providers.v1" {
				return service.text()
			}
		}
	}
	return "", nil
}

func (c *config) addMethod(s setting) error {
	m := method{kind: s.name}
	var err error
	switch s.name {
	case "dev_overrides":
		return forEach(s.body, c.addOverride)
	case "direct", "oci_mirror":
	case "filesystem_mirror":
		m.path, err = s.argument("path")
	case "network_mirror":
		m.url, err = mirrorURL(s)
	default:
		return s.errorf("unknown method; want direct, filesystem_mirror, network_mirror or dev_overrides")
	}
	var includeErr, excludeErr error
	m.include, includeErr = patterns(s, "include")
	m.exclude, excludeErr = patterns(s, "exclude")
	c.methods = append(c.methods, m)
	return errors.Join(err, includeErr, excludeErr)
}

func (c *config) addOverride(s setting) error {
	addr, err := parseAddress(s.name)
	if err != nil {
		return s.errorf("%w", err)
	}
	c.overrides[addr], err = s.text()
	return err
}

func mirrorURL(s setting) (*url.URL, error) {
	text, err := s.argument("url")
	if err != nil {
		return nil, err
	}
	base, err := url.Parse(text)
	if err != nil || base.Scheme != "https" || base.Host == "" {
		return nil, s.errorf("url must be a valid URL that starts with https://")
	}
	return base, nil
}

func patterns(s setting, name string) ([]pattern, error) {
	texts, err := s.list(name)
	if err != nil {
		return nil, err
	}
	parsed := make([]pattern, len(texts))
	for i, text := range texts {
		parsed[i], err = parsePattern(text)
		if err != nil {
			return nil, s.errorf("%s: %w", name, err)
		}
	}
	return parsed, nil
}

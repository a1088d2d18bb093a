package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/install"
)

// Args are the arguments of `pulumi package add trestle`, and of the commands that take a SOURCE.
type Args struct {
	Source  string // an address, a binary, or a mapping file
	Version string // a constraint, for an address

	Include, Exclude []string
	ProviderName     string
	Refresh          bool
	Docs             string // a folder, the URL of an archive, or "release"

	Lock *mapping.Lock // if not nil, it takes the place of the lock beside a mapping
	// Transient says that no SDK or stack will keep the parameter value,
	// so the provider's checksums for other platforms need not be fetched.
	Transient bool

	// engineWords are the arguments as `pulumi package add` or `pulumi install` gave them, and otherwise nil.
	engineWords []string
}

// Bind declares the flags.
func (a *Args) Bind(flags *pflag.FlagSet) {
	flags.StringSliceVar(&a.Include, "include", nil,
		"keep only these resources, data sources and functions (Terraform names)")
	flags.StringSliceVar(&a.Exclude, "exclude", nil, "leave these out (Terraform names)")
	flags.StringVar(&a.ProviderName, "provider-name", "", "name of the Pulumi package (default: the provider's type)")
	flags.BoolVar(&a.Refresh, "refresh", false, "read each resource before planning it, as OpenTofu does")
	flags.StringVar(&a.Docs, "docs", "",
		"add the provider's Markdown docs, from a folder, the URL of an archive, or \"release\"")

	// The incumbent's names for --docs.
	flags.StringVar(&a.Docs, "upstreamRepoPath", "", "")
	flags.BoolFunc("fullDocs", "", func(value string) error {
		on, err := strconv.ParseBool(value)
		if on {
			a.Docs = cmp.Or(a.Docs, ReleaseDocs)
		}
		return err
	})
	flags.Lookup("upstreamRepoPath").Hidden = true
	flags.Lookup("fullDocs").Hidden = true
}

const usage = "usage: pulumi package add trestle SOURCE [VERSION] [-- FLAGS], " +
	"where SOURCE is an address such as hashicorp/random, a provider's binary or a mapping file"

// SetPositional takes SOURCE [VERSION].
func (a *Args) SetPositional(words []string) error {
	if len(words) < 1 || len(words) > 2 {
		return errors.New(usage)
	}
	a.Source = words[0]
	if len(words) == 2 {
		a.Version = words[1]
	}
	return nil
}

// ParseArgs reads the words that the engine passes on from `pulumi package add`.
func ParseArgs(words []string) (Args, error) {
	a := Args{engineWords: words}
	flags := pflag.NewFlagSet("trestle", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	a.Bind(flags)
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "--" })
	if err := flags.Parse(words); err != nil {
		return a, fmt.Errorf("%w\n%s\n%s", err, usage, strings.TrimRight(flags.FlagUsages(), "\n"))
	}
	err := a.SetPositional(flags.Args())
	return a, err
}

// Open finds the provider that the arguments name, settles its version and checksums, and maps it.
func (a Args) Open(ctx context.Context, host Host) (*Source, error) {
	p := &Parameter{Includes: a.Include, Excludes: a.Exclude, ProviderName: a.ProviderName}
	p.Trestle.Refresh = a.Refresh
	request := install.Request{Source: a.Source, Constraint: a.Version, Pin: !a.Transient || IsMappingFile(a.Source)}
	if IsMappingFile(a.Source) {
		file, err := mapping.Load(a.Source)
		if err != nil {
			return nil, err
		}
		upstream, err := UpstreamOf(a.Source, file)
		if err != nil {
			return nil, err
		}
		request.Source, request.Constraint = upstream.Source, cmp.Or(a.Version, upstream.Version)
		// Docs stay out of the parameter value, so that no deployment waits for them.
		a.Docs = cmp.Or(a.Docs, docsFrom(filepath.Dir(a.Source), file.Docs))
		file.Docs = ""
		a.Lock = cmp.Or(a.Lock, file.Lock)
		file.Lock = a.Lock
		file.Upstream = nil // The parameter names the provider itself.
		p.Trestle.Mapping = &mapping.Embedded{File: file}
	}
	if install.IsPath(request.Source) && request.Constraint != "" {
		return nil, fmt.Errorf("%s is a path, so it takes no version", request.Source)
	}
	fromEngine := a.engineWords != nil
	if fromEngine && !isPinned(request, a.Lock) {
		var err error
		request, err = host.keepCommitted(request, p)
		if err != nil {
			return nil, err
		}
	}
	provider, pin, err := host.resolvePinned(ctx, request, a.Lock)
	if err != nil {
		return nil, err
	}
	if install.IsPath(request.Source) {
		p.Local = &Local{Path: filepath.ToSlash(request.Source)}
		if !filepath.IsAbs(request.Source) {
			p.Trestle.Dir = portableDir()
		}
	} else {
		p.Remote = &Remote{URL: provider.Address, Version: provider.Version}
		p.Trestle.Hashes = provider.Hashes
	}
	s, err := p.open(ctx, host, provider)
	if err != nil {
		return nil, err
	}
	s.Package.Pin = pin
	if provider.IsLocalBuild {
		p.Trestle.Schema = s.Core.Upstream.SchemaChecksum()
	}
	if fromEngine {
		host.adviseOnDownloadURL(a.engineWords)
	}
	err = cmp.Or(s.AskForDocs(a.Docs), s.Package.Check())
	if err == nil && p.Remote != nil && p.Trestle.Mapping != nil {
		// Every SDK and stack holds the parameter, so it should be small. It fixes the
		// provider's version, and so needs only the part of the lock that matters for that version.
		p.Trestle.Mapping.File.Lock, err = s.Package.BindingLock()
	}
	if err == nil && p.Trestle.Mapping != nil {
		p.Trestle.Mapping.File, err = s.Package.Merged(p.Trestle.Mapping.File)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// UpstreamOf returns the arguments that name the provider of the mapping at path.
func UpstreamOf(path string, file *mapping.File) (Args, error) {
	switch {
	case file.Upstream == nil:
		const remedy = "add upstream: {source: NAMESPACE/TYPE} or upstream: {path: BINARY}"
		return Args{}, fmt.Errorf("%s names no provider: %s", path, remedy)
	case file.Upstream.Path != "":
		return Args{Source: under(filepath.Dir(path), file.Upstream.Path)}, nil
	}
	return Args{Source: file.Upstream.Source, Version: file.Upstream.Version}, nil
}

// IsMappingFile reports whether a SOURCE is a mapping, by its name.
func IsMappingFile(source string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(source)))
}

// under joins a relative path to dir. The result cannot be taken for an address: acme/shop becomes ./acme/shop.
func under(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if !install.IsPath(path) {
		path = "." + string(filepath.Separator) + path
	}
	return path
}

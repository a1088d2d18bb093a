package scaffold

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
)

// page is what the pages for Pulumi's registry say of a package.
type page struct {
	Title, Description, Server string
	// The name under which each language installs the SDK.
	NPM, Python, Go, DotNet, Java string
	Config                        []setting
}

// setting is a key of the provider's config.
type setting struct {
	Name, Description string
	Required, Secret  bool
}

func (p *Project) registryPage() page {
	file := p.file
	languages := pkgschema.Languages(file, false)
	stated := func(language, key string) string {
		value, _ := languages[language][key].(string)
		return value
	}
	// Where the mapping states no name, Pulumi's generators choose these.
	result := page{
		Title:       oneLine(cmp.Or(file.DisplayName, file.Name)),
		Description: oneLine(file.Description),
		Server:      file.PluginDownloadURL,
		NPM:         cmp.Or(stated("nodejs", "packageName"), "@pulumi/"+file.Name),
		Python:      cmp.Or(stated("python", "packageName"), "pulumi_"+file.Name),
		Go:          stated("go", "importBasePath"),
		DotNet:      cmp.Or(stated("csharp", "rootNamespace"), "Pulumi") + "." + capitalized(file.Name),
		Java:        cmp.Or(stated("java", "basePackage"), "com.pulumi") + ":" + file.Name,
	}
	if p.config != nil {
		result.Config = settings(p.config)
	}
	return result
}

func settings(config *mapping.Object) []setting {
	var all []setting
	for _, field := range config.Fields {
		if field.IsInput() {
			all = append(all, setting{
				Name:        field.Name,
				Description: oneLine(field.Attr.Description),
				Required:    field.Required,
				Secret:      field.Secret,
			})
		}
	}
	return all
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func capitalized(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// logo returns a plain square in a colour that the name decides, for the author to replace. It is a PNG because the
// .NET SDK takes the logo for its icon, and NuGet refuses an SVG.
func logo(name string) ([]byte, error) {
	const size = 256
	hash := sha256.Sum256([]byte(name))
	fill := image.NewUniform(color.RGBA{R: hash[0], G: hash[1], B: hash[2], A: 0xff})
	square := image.NewRGBA(image.Rect(0, 0, size, size))
	draw.Draw(square, square.Bounds(), fill, image.Point{}, draw.Src)
	var out bytes.Buffer
	err := png.Encode(&out, square)
	return out.Bytes(), err
}

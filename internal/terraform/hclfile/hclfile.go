// Package hclfile parses HCL 2 that anybody wrote. It first refuses text that is too large or too deep, because
// HashiCorp's parsers have no limits, and a stack overflow cannot be recovered from.
//
// HCL 1 has a package of its own, so that the plugin, which reads only that, does not link this parser.
package hclfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/trestle-dev/trestle/internal/disk"
)

// Read parses the file at path, unless it has more than limit bytes. The parser needs up to some hundred times the
// file's size in memory, so the limit should be a few MiB at most.
func Read(path string, limit int64) (*hcl.File, error) {
	text, err := disk.ReadText(path, limit)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse parses text in HCL's JSON syntax if name ends in ".json", and in its native syntax otherwise.
// A mistake that the parser finds is returned as [hcl.Diagnostics].
func Parse(name string, text []byte) (*hcl.File, error) {
	var file *hcl.File
	var diags hcl.Diagnostics
	if strings.HasSuffix(name, ".json") {
		if err := checkJSON(name, text); err != nil {
			return nil, err
		}
		file, diags = hcljson.Parse(text, name)
	} else {
		tokens, _ := hclsyntax.LexConfig(text, name, hcl.InitialPos) // The parser reports the same mistakes.
		if line := lineTooDeep(tokens); line > 0 {
			return nil, disk.TooDeep(name, line)
		}
		file, diags = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return nil, diags
	}
	return file, nil
}

// ReadTemplate parses a file for Terraform's function templatefile, under the same limits as [Read].
func ReadTemplate(path string, limit int64) (hclsyntax.Expression, error) {
	text, err := disk.ReadText(path, limit)
	if err != nil {
		return nil, err
	}
	tokens, _ := hclsyntax.LexTemplate(text, path, hcl.InitialPos)
	if line := lineTooDeep(tokens); line > 0 {
		return nil, disk.TooDeep(path, line)
	}
	template, diags := hclsyntax.ParseTemplate(text, path, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	return template, nil
}

// checkJSON also looks into each string, since HCL parses it as a template when it is evaluated.
func checkJSON(name string, text []byte) error {
	if err := disk.CheckJSONDepth(name, text); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s:%d: this is not valid JSON", name, disk.LineAt(text, decoder.InputOffset()))
		}
		template, _ := token.(string)
		tokens, _ := hclsyntax.LexTemplate([]byte(template), name, hcl.InitialPos)
		if lineTooDeep(tokens) > 0 {
			return disk.TooDeep(name, disk.LineAt(text, decoder.InputOffset()))
		}
	}
}

package config

import (
	"bytes"
	"slices"

	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// findSchemas lists the files of the schemas folder, and those with CRDs that lie in hub folders. The latter are read from the source
// and not from those folders' output, so that a cluster's render does not depend on another folder's.
func (c *Config) findSchemas(repo *source.Repo) error {
	var err error
	if c.SchemaFiles, err = repo.Files([]string{c.Schemas + "/**"}); err != nil {
		return err
	}
	var inHub []string
	for _, glob := range c.Hub {
		inHub = append(inHub, glob+"/**")
	}
	candidates, err := repo.Files(inHub)
	for _, name := range candidates {
		data, readErr := repo.ReadFile(name)
		if readErr != nil && !source.IsContentError(readErr) {
			return readErr
		}
		if bytes.Contains(yamltext.Decode(data), []byte("openAPIV3Schema")) && !source.Covers(c.Exclude, name) &&
			!slices.Contains(c.SchemaFiles, name) {
			c.SchemaFiles = append(c.SchemaFiles, name)
		}
	}
	c.Shared = append(c.Shared, c.SchemaFiles...)
	return err
}

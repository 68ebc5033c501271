// Package configschema holds the JSON Schemas with which an editor completes and checks slipway's own files.
// hack/configschema generates them.
package configschema

import _ "embed" // for the schemas

// Where the schemas go in a config repo. Its folder schemas is for the hub's CRDs.
const (
	ConfigSchema        = ".slipway/fleetconfig.schema.json"
	CustomizationSchema = ".slipway/customization.schema.json"
)

//go:embed fleetconfig.schema.json
var configSchema string

//go:embed customization.schema.json
var customizationSchema string

// Files returns the schemas by their paths in a config repo.
func Files() map[string][]byte {
	return map[string][]byte{ConfigSchema: []byte(configSchema), CustomizationSchema: []byte(customizationSchema)}
}

// Comment returns the line that ties a YAML document to a schema, whose path is relative to the document's file.
func Comment(schema string) string { return "# yaml-language-server: $schema=" + schema }

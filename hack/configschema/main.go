// Command configschema writes the JSON Schemas of slipway.yaml and of a Customization from their Go types.
//
//	configschema TYPES_FOLDER OUTPUT_FOLDER
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
)

//go:generate go run . ../../apis/v1alpha1 ../../internal/repo/configschema

func main() {
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(types, output string) error {
	docs, err := readComments(types)
	if err != nil {
		return err
	}
	g := generator{docs: docs, overrides: constraints()}
	for _, t := range []reflect.Type{reflect.TypeFor[v1alpha1.FleetConfig](), reflect.TypeFor[v1alpha1.Customization]()} {
		text, err := json.MarshalIndent(g.document(t), "", "  ")
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(output, strings.ToLower(t.Name())+".schema.json"), append(text, '\n'), 0o644); err != nil {
			return err
		}
	}
	return nil
}

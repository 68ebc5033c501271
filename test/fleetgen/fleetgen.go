// Package fleetgen writes a config repo of any size, for benchmarks and tests.
//
// Each cluster is a Hive cluster on AWS: seven objects from two shared bases and a generator, a component with a
// strategic-merge patch, and six JSON patch operations. A Customization applies to every other one.
// The same arguments produce the same bytes.
package fleetgen

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed shared cluster
var files embed.FS

var clusterFiles = template.Must(template.ParseFS(files, "cluster/*.tmpl"))

// Workers is how many workers each cluster starts with.
const Workers = 3

// Folder returns the path in the repo of cluster i, counted from 0.
func Folder(i int) string { return "clusters/" + Name(i) }

// Name returns the name of cluster i, which is also its namespace.
func Name(i int) string { return fmt.Sprintf("cluster-%05d", i) }

// Write puts a fleet into dir, which must not hold one already.
func Write(dir string, clusters int) error {
	shared, err := fs.Sub(files, "shared")
	if err == nil {
		err = os.CopyFS(dir, shared)
	}
	for i := 0; i < clusters && err == nil; i++ {
		err = WriteCluster(dir, i, Workers)
	}
	return err
}

// WriteCluster adds cluster i to the fleet in dir, or changes its number of workers, which changes one rendered object.
func WriteCluster(dir string, i, workers int) error {
	folder := filepath.Join(dir, Folder(i))
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	values := struct {
		Name, Tier       string
		Network, Workers int
	}{
		Name: Name(i), Tier: []string{"prod", "dev"}[i%2], Workers: workers,
		Network: i % 128, // the pods' network starts at 10.128.0.0
	}
	for _, file := range clusterFiles.Templates() {
		var text bytes.Buffer
		if err := file.Execute(&text, values); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, strings.TrimSuffix(file.Name(), ".tmpl")), text.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

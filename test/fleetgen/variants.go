package fleetgen

import (
	"bytes"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"text/template"
)

var (
	//go:embed variants/json-patch.yaml
	jsonPatchComponent []byte
	//go:embed variants/one-folder.yaml
	oneFolderKustomization []byte
	//go:embed variants/one-folder.yaml.tmpl
	oneFolderClusters string
)

// WriteWithoutMergePatch is like Write, but the component has a JSON patch of the same effect. kustomize then does not
// load its OpenAPI schema.
func WriteWithoutMergePatch(dir string, clusters int) error {
	if err := Write(dir, clusters); err != nil {
		return err
	}
	component := filepath.Join(dir, "components", "protected")
	return errors.Join(os.Remove(filepath.Join(component, "preserve.yaml")),
		os.WriteFile(filepath.Join(component, "kustomization.yaml"), jsonPatchComponent, 0o644))
}

// WriteOneFolder puts a fleet into dir that has all its clusters in Folder(0). Each is a ClusterDeployment, an
// install-config and a MachinePool. They share their credentials, and there is no Customization.
func WriteOneFolder(dir string, clusters int) error {
	names := make([]string, clusters)
	for i := range names {
		names[i] = Name(i)
	}
	var text bytes.Buffer
	folder := filepath.Join(dir, Folder(0))
	return errors.Join(
		template.Must(template.New("").Parse(oneFolderClusters)).Execute(&text, names),
		Write(dir, 0), os.RemoveAll(filepath.Join(dir, "customizations")), os.MkdirAll(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "clusters.yaml"), text.Bytes(), 0o644),
		os.WriteFile(filepath.Join(folder, "kustomization.yaml"), oneFolderKustomization, 0o644))
}

package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"slipway.dev/slipway/hack/internal/archive"
	"slipway.dev/slipway/internal/repo/configschema"
)

type release struct {
	version, image, native string
	date                   time.Time
}

// files returns the manifest, and an archive for each PLATFORM=FILE.
func (r release) files(programs []string) (map[string][]byte, error) {
	// With --replicas, it asks no hub.
	manifest, err := r.slipway("install", "--image", r.image, "--replicas", "1")
	if err != nil {
		return nil, err
	}
	shared, err := r.shared()
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"install.yaml": manifest}
	for _, program := range programs {
		platform, file, found := strings.Cut(program, "=")
		if !found {
			return nil, fmt.Errorf("%q is not OS/ARCH=FILE", program)
		}
		binary, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		name := "slipway_" + r.version + "_" + strings.ReplaceAll(platform, "/", "_")
		entries := append(slices.Clone(shared), archive.Entry{Name: "slipway", Mode: 0o755, Data: binary})
		files[name+".tar.gz"], err = r.pack(name, entries)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// shared returns what every archive holds besides the binary.
func (r release) shared() ([]archive.Entry, error) {
	var entries []archive.Entry
	for _, root := range []string{"LICENSE", "README.md", "CHANGELOG.md", "docs", "examples"} {
		found, err := archive.Read(os.DirFS("."), root)
		if err != nil {
			return nil, err
		}
		entries = append(entries, found...)
	}
	for shell, name := range map[string]string{"bash": "slipway.bash", "zsh": "_slipway", "fish": "slipway.fish"} {
		script, err := r.slipway("completion", shell)
		if err != nil {
			return nil, err
		}
		entries = append(entries, archive.Entry{Name: "completions/" + name, Mode: 0o644, Data: script})
	}
	for name, schema := range configschema.Files() {
		entries = append(entries, archive.Entry{Name: "editor/" + path.Base(name), Mode: 0o644, Data: schema})
	}
	return entries, nil
}

// pack puts the entries in a folder, so that unpacking them in a repo cannot overwrite its README.
func (r release) pack(folder string, entries []archive.Entry) ([]byte, error) {
	slices.SortFunc(entries, func(a, b archive.Entry) int { return strings.Compare(a.Name, b.Name) })
	for i := range entries {
		entries[i].Name = folder + "/" + entries[i].Name
	}
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	err := errors.Join(archive.Write(zip, r.date, entries), zip.Close())
	return packed.Bytes(), err
}

func (r release) slipway(args ...string) ([]byte, error) {
	cmd := exec.Command(r.native, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", r.native, args[0], err)
	}
	return out, nil
}

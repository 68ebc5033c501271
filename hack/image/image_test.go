package main

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"slipway.dev/slipway/test/fixture"
)

// program returns the headers of a Linux program with one segment.
func program(t *testing.T, machine elf.Machine, segment elf.ProgType) string {
	header := elf.Header64{Type: uint16(elf.ET_EXEC), Machine: uint16(machine), Version: 1, Phoff: 64, Phentsize: 56, Phnum: 1}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	var out bytes.Buffer
	fixture.Must(t, binary.Write(&out, binary.LittleEndian, header))
	fixture.Must(t, binary.Write(&out, binary.LittleEndian, elf.Prog64{Type: uint32(segment)}))
	return out.String()
}

// inputs makes a new folder the working one, with programs and CA roots in it.
func inputs(t *testing.T) fixture.Files {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	files := fixture.Files{
		"amd64":   program(t, elf.EM_X86_64, elf.PT_LOAD),
		"arm64":   program(t, elf.EM_AARCH64, elf.PT_LOAD),
		"dynamic": program(t, elf.EM_X86_64, elf.PT_INTERP),
		"roots":   string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
	}
	t.Chdir(files.Dir(t))
	t.Setenv("SSL_CERT_FILE", "roots")
	return files
}

func untar(t *testing.T, r io.Reader) (listing []string, files fixture.Files) {
	files = fixture.Files{}
	for archive := tar.NewReader(r); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return listing, files
		}
		fixture.Must(t, err)
		listing = append(listing, fmt.Sprintf("%o %s", header.Mode, filepath.Clean(header.Name)))
		if header.Typeflag == tar.TypeReg {
			data, err := io.ReadAll(archive)
			fixture.Must(t, err)
			files[header.Name] = string(data)
		}
	}
}

func TestPush(t *testing.T) {
	given := inputs(t)
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	t.Setenv("DOCKER_CONFIG", fixture.Files{"config.json": "{}"}.Dir(t))
	var out bytes.Buffer
	tag := server.Listener.Addr().String() + "/slipway:1"
	fixture.Must(t, run([]string{"-push", "-name", tag, "linux/amd64=amd64", "linux/arm64=arm64"}, &out))

	printed, err := name.NewDigest(strings.TrimSpace(out.String()))
	fixture.Must(t, err)
	for _, arch := range []string{"amd64", "arm64"} {
		image, err := remote.Image(printed, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
		fixture.Must(t, err)
		config, err := image.ConfigFile()
		fixture.Must(t, err)
		if diff := cmp.Diff(v1.Config{Entrypoint: []string{"/slipway"}, User: "65532:65532"}, config.Config); diff != "" {
			t.Error(diff)
		}
		listing, files := untar(t, mutate.Extract(image))
		want := []string{"755 etc", "755 etc/ssl", "755 etc/ssl/certs", "644 etc/ssl/certs/ca-certificates.crt", "1777 tmp", "755 slipway"}
		if diff := cmp.Diff(want, listing); diff != "" {
			t.Error(diff)
		}
		if config.Architecture != arch || files["slipway"] != given[arch] || files["etc/ssl/certs/ca-certificates.crt"] != given["roots"] {
			t.Errorf("the image for %s is for %s, and holds %q", arch, config.Architecture, files)
		}
	}
}

func TestArchiveIsValidAndReproducible(t *testing.T) {
	build := func() []byte {
		inputs(t)
		fixture.Must(t, run([]string{"-output", "out/image.tar", "-name", "localhost/team/slipway:1", "linux/amd64=amd64", "linux/arm64=arm64"}, io.Discard))
		archive, err := os.ReadFile("out/image.tar")
		fixture.Must(t, err)
		return archive
	}
	archive := build()
	if !bytes.Equal(archive, build()) {
		t.Error("two builds differ")
	}
	_, files := untar(t, bytes.NewReader(archive))
	index, err := layout.ImageIndexFromPath(files.Dir(t))
	fixture.Must(t, err)
	fixture.Must(t, validate.Index(index))
	manifest, err := index.IndexManifest()
	fixture.Must(t, err)
	if m := manifest.Manifests; len(m) != 1 || !m[0].MediaType.IsIndex() || m[0].Annotations["io.containerd.image.name"] != "localhost/team/slipway:1" {
		t.Errorf("want one named index, got %+v", m)
	}
}

func TestRefusals(t *testing.T) {
	inputs(t)
	for args, want := range map[string]string{
		"":                                   "at least one program",
		"amd64":                              "is not linux/ARCH=FILE",
		"linux/amd64=arm64":                  "not built for amd64",
		"linux/amd64=dynamic":                "CGO_ENABLED=0",
		"linux/amd64=roots":                  "not a Linux program",
		"-ca-roots amd64 linux/amd64=amd64":  "holds no certificate",
		"-ca-roots absent linux/amd64=amd64": "reading CA roots",
		"-entrypoint a linux/amd64=amd64":    "absolute path",
	} {
		err := run(strings.Fields("-output image.tar "+args), io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

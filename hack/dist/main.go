// Command dist packs a release: an archive for each platform, the install manifest, and their checksums.
// It runs at the top of the source tree.
//
//	dist [flags] linux/amd64=FILE darwin/arm64=FILE
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

func main() {
	var r release
	flag.StringVar(&r.version, "version", "", "the `version` that the programs were stamped with")
	flag.StringVar(&r.image, "image", "", "the `image` that the install manifest names")
	flag.StringVar(&r.native, "native", "", "a `program` of this version that runs here, to print the manifest and the completions")
	date := flag.Int64("date", 0, "the date of the packed files, in `seconds` since 1970")
	output := flag.String("output", "dist", "the `folder` to make")
	flag.Parse()
	r.date = time.Unix(*date, 0)
	if err := run(r, flag.Args(), *output); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(r release, programs []string, output string) error {
	if !regexp.MustCompile(`^[\w.+-]+$`).MatchString(r.version) {
		return fmt.Errorf("the version %q cannot be part of a file's name: tag the commit as v1.2.3, or set VERSION", r.version)
	}
	if len(programs) == 0 {
		return errors.New("name at least one program, as OS/ARCH=FILE")
	}
	files, err := r.files(programs)
	if err != nil {
		return err
	}
	sums := checksums(files)
	files["checksums.txt"] = []byte(sums)
	if err := os.Mkdir(output, 0o755); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(output, name), data, 0o644); err != nil {
			return err
		}
	}
	fmt.Print(sums)
	if strings.HasPrefix(r.image, "localhost/") {
		fmt.Printf("install.yaml names %s, which no hub can pull. For a release to hand out, set IMAGE.\n", r.image)
	}
	return nil
}

// checksums returns the files' checksums in the form that `sha256sum --check` reads.
func checksums(files map[string][]byte) string {
	var sums strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(files[name]), name)
	}
	return sums.String()
}

// Package source reads a config repo the way a render sees it: symlinks followed, nothing outside it, sizes bounded.
package source

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/suggest"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Repo is a config repo at one state. It is safe for concurrent use.
type Repo struct {
	tree.Tree
	// Vendor has the copies of remote inputs.
	Vendor *vendored.Store
	states sync.Map // path to string: a shared base is asked for by every cluster
}

// New wraps a tree.
func New(t tree.Tree) *Repo { return &Repo{Tree: t, Vendor: vendored.NewStore(t)} }

var (
	errSubmodule = errors.New("it is in a Git submodule, whose files are not part of the commit")
	errPointer   = errors.New("it is kept in Git LFS, and only a pointer to it is here: take it out of LFS")
	errFolder    = errors.New("it is a folder")
	errMissing   = fmt.Errorf("%w", fs.ErrNotExist)
)

// Resolve follows the symlinks in a path. It returns an error if the path is missing or in a submodule.
func (r *Repo) Resolve(name string) (string, tree.Kind, error) {
	resolved, kind, err := tree.Resolve(r.Tree, name)
	switch {
	case err != nil:
	case kind == tree.Missing:
		err = errMissing
	case kind == tree.Submodule:
		err = errSubmodule
	}
	return resolved, kind, err
}

// ReadFile returns a file's bytes.
func (r *Repo) ReadFile(name string) ([]byte, error) {
	resolved, kind, err := r.Resolve(name)
	if err != nil {
		return nil, err
	}
	if kind == tree.Dir {
		return nil, errFolder
	}
	data, err := r.Read(resolved, limit.SourceFile)
	if len(data) < maxPointer && lfsPointer.Match(data) {
		return nil, errPointer
	}
	return data, err
}

// A commit holds a pointer where a working tree holds the file, so a generator would embed the one after check had passed the other.
var lfsPointer = regexp.MustCompile(`^version https://git-lfs\.github\.com/spec/v1\r?\n(?s:.*)oid sha256:[0-9a-f]{64}\r?\n`)

const maxPointer = 1024

// ReadYAML parses a file. What is wrong with it is a finding under rule; the error is for the environment.
// Aliases may not blow a small file up to more than a folder for the hub can hold.
func (r *Repo) ReadYAML(name string, rule finding.RuleID) (yamltext.Text, []finding.Finding, error) {
	data, err := r.ReadFile(name)
	if IsContentError(err) {
		return yamltext.Text{}, []finding.Finding{Unreadable(rule, name, err).At(name, 0)}, nil
	} else if err != nil {
		return yamltext.Text{}, nil, err
	}
	text, parseErr := yamltext.ParseSource(yamltext.Normalize(data), min(max(limit.HubOutput, 4*int64(len(data))), limit.OtherOutput))
	if parseErr != nil {
		return text, []finding.Finding{finding.FromYAML(rule, name, parseErr)}, nil
	}
	return text, nil, nil
}

// IsContentError reports whether the repo's content caused err, and not the environment.
func IsContentError(err error) bool {
	return errors.Is(err, errMissing) || errors.Is(err, errSubmodule) || errors.Is(err, errFolder) || errors.Is(err, errPointer) ||
		tree.IsContentError(err)
}

// Unreadable returns the finding for a content error in reading name.
func Unreadable(rule finding.RuleID, name string, err error) finding.Finding {
	switch {
	case errors.Is(err, tree.ErrTooLarge):
		return finding.New(finding.LimitExceeded, "%s is over the limit of %d MiB for a source file", name, limit.SourceFile>>20)
	case errors.Is(err, errMissing):
		return finding.New(rule, "%s does not exist", name)
	default:
		return finding.New(rule, "cannot read %s: %v", name, err)
	}
}

// Kustomizations returns the kustomization files of a folder, of which a valid one has exactly one.
func (r *Repo) Kustomizations(dir string) ([]string, error) {
	entries, err := r.List(dir)
	var files []string
	for _, e := range entries {
		if e.Kind != tree.Dir && IsKustomization(e.Name) {
			files = append(files, tree.Join(dir, e.Name))
		}
	}
	return files, err
}

// nearKustomization matches the common misnamings of a kustomization, which kustomize does not look for.
var nearKustomization = regexp.MustCompile(`(?i)^\.?[kc]ustomi[sz](e|ations?)(\.ya?ml|\.json)+(\.txt)? *$|^kustomization$`)

// MisnamedKustomization returns the file that is meant as the kustomization of a folder which has none, or "".
func (r *Repo) MisnamedKustomization(dir string) (string, error) {
	entries, err := r.List(dir)
	for _, e := range entries {
		if e.Kind == tree.Dir || !nearKustomization.MatchString(e.Name) && !suggest.Typo(e.Name, konfig.DefaultKustomizationFileName()) {
			continue
		}
		name := tree.Join(dir, e.Name)
		data, _ := r.ReadFile(name) // one that cannot be read counts by its name
		// Flux's Kustomization and slipway's Customization have a spec.
		if !hasSpec.Match(yamltext.Decode(data)) {
			return name, nil
		}
	}
	return "", err
}

var hasSpec = regexp.MustCompile(`(?m)^spec:`)

// IsKustomization reports whether kustomize looks for a file of this name.
func IsKustomization(base string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), base)
}

// Fingerprint returns a hash that changes with a file's bytes, a symlink's target, or the existence of one of the
// paths. A folder stands for its kustomization, under any name, or else for its YAML and JSON files.
func (r *Repo) Fingerprint(salt string, paths []string) (string, error) {
	sum := sha256.New()
	sum.Write([]byte(salt))
	for _, name := range paths {
		state, err := r.state(name)
		if err != nil {
			return "", err
		}
		sum.Write([]byte("\x00" + name + "\x00" + state))
	}
	return hex.EncodeToString(sum.Sum(nil)[:16]), nil
}

func (r *Repo) state(name string) (string, error) {
	if known, ok := r.states.Load(name); ok {
		return known.(string), nil
	}
	state, err := r.readState(name)
	if IsContentError(err) {
		state, err = "!", nil
	}
	if err == nil {
		r.states.Store(name, state)
	}
	return state, err
}

func (r *Repo) readState(name string) (string, error) {
	if state, marked, err := r.markedState(name); marked {
		return state, err
	}
	resolved, kind, err := r.Resolve(name)
	if err != nil {
		return "", err
	}
	if kind == tree.File {
		hash, err := r.Hash(resolved)
		return resolved + "\x00" + string(hash[:]), err
	}
	files, err := r.Kustomizations(resolved)
	if err == nil && len(files) == 0 {
		files, err = r.directoryFiles(resolved)
	}
	var state strings.Builder
	state.WriteString(resolved + "/")
	for _, file := range files {
		// A kustomization may itself be a link, even to this folder.
		target, _, resolveErr := r.Resolve(file)
		if resolveErr != nil && !IsContentError(resolveErr) {
			return "", resolveErr
		}
		state.WriteString(file + "\x00")
		if resolveErr == nil {
			hash, err := r.Hash(target)
			if err != nil {
				return "", err
			}
			state.Write(hash[:])
		}
	}
	return state.String(), err
}

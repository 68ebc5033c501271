// Package step is what the steps of a Tekton run share: a folder with the state of the run, and their small results.
package step

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
)

// Workspace is the folder. Users' own steps may read source/ and rendered/; the rest is private.
type Workspace string

// Stage is how far a run has come.
type Stage string

// The stages.
const (
	Fetched       Stage = "fetch"
	FetchedChange Stage = "fetch with a base"
	Built         Stage = "kustomize"
	Patched       Stage = "json-patch"
	Checked       Stage = "check"
	Finished      Stage = "publish or diff"

	FetchedMigration Stage = "migrate-fetch"
)

// State is what every step reads. It is small where a change is: the folders that are not rendered are kept apart.
type State struct {
	Stage Stage `json:"stage"`
	// Source and Base are trees in the workspace, or the user's own folder.
	Source Snapshot `json:"source"`
	Base   Snapshot `json:"base,omitzero"`
	// Parent is the tip of the rendered branch that the run started from, if there was one.
	Parent Parent `json:"parent,omitzero"`
	// Cached is the index of the Cache.
	Cached map[string]Span `json:"cached,omitempty"`
	// Run has only the folders to render, until Whole adds the rest.
	Run *fleet.Run `json:"run"`
}

const (
	marker    = "slipway.work"
	stateFile = "state/run.json"
	restFile  = "state/rest.json"
	crdsFile  = "state/hub-crds.json"
)

// Path returns a place in the workspace.
func (w Workspace) Path(parts ...string) string {
	return filepath.Join(append([]string{string(w)}, parts...)...)
}

// Reset removes what an earlier run left, and refuses a folder that holds anything else.
func (w Workspace) Reset() error {
	entries, err := os.ReadDir(string(w))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, e := range entries {
		if _, err := os.Stat(w.Path(marker)); err != nil && e.Name() != "lost+found" {
			return exit.Usagef("the work folder %s is not empty, and no run of slipway wrote it", w)
		}
	}
	for _, dir := range []string{rendered, "source", "state"} {
		if err := os.RemoveAll(w.Path(dir)); err != nil {
			return err
		}
	}
	if err := Write(w, marker, "slipway's steps empty this folder when a run starts"); err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(w.Path(rendered), 0o777), os.MkdirAll(w.Path("state"), 0o777))
}

// Load reads the state, which one of these stages has to have left.
func (w Workspace) Load(after ...Stage) (*State, error) {
	s, err := Read[*State](w, stateFile)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !slices.Contains(after, s.Stage) {
		return nil, exit.Usagef("this step has to follow the step %s, on the same work folder (%s)", after[0], w)
	}
	return s, err
}

// Save writes the state of a run that holds only its folders to render.
func (w Workspace) Save(s *State, stage Stage) error {
	s.Stage = stage
	return Write(w, stateFile, s)
}

// SaveWhole writes the state of a run that holds all its folders.
func (w Workspace) SaveWhole(s *State, stage Stage) error {
	part, run := *s, *s.Run
	part.Run, run.Folders = &run, s.Run.Planned(fleet.Render)
	var rest []fleet.Folder
	for _, f := range s.Run.Folders {
		if f.Plan != fleet.Render {
			if rest = append(rest, *f); f.Plan == fleet.Reuse {
				rest[len(rest)-1].After = fleet.Record{} // it is Before
			}
		}
	}
	return errors.Join(Write(w, restFile, rest), w.Save(&part, stage))
}

// Whole adds the folders that are not rendered to the run.
func (w Workspace) Whole(s *State) error {
	rest, err := Read[[]*fleet.Folder](w, restFile)
	for _, f := range rest {
		if f.Plan == fleet.Reuse {
			f.After = f.Before
		}
	}
	s.Run.Folders = append(s.Run.Folders, rest...)
	s.Run.SortFolders()
	return err
}

// KeepHubCRDs copies the hub's CRDs, so that every step sees the same ones.
func (w Workspace) KeepHubCRDs(crds map[string][]byte) error { return Write(w, crdsFile, crds) }

// HubCRDs returns that copy, or nil for a run with no fetch step.
func (w Workspace) HubCRDs() (map[string][]byte, error) {
	crds, err := Read[map[string][]byte](w, crdsFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return crds, err
}

// Read decodes a file that Write wrote.
func Read[T any](w Workspace, name string) (value T, err error) {
	data, err := os.ReadFile(w.Path(name))
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		return value, fmt.Errorf("reading the state of the run: %w", err)
	}
	return value, nil
}

// Write keeps a value for a later step.
func Write[T any](w Workspace, name string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(w.Path(name)), 0o777); err != nil {
		return err
	}
	return os.WriteFile(w.Path(name), data, 0o666)
}

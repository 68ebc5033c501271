package pipelines

import (
	"cmp"
	"context"

	gitobject "github.com/go-git/go-git/v5/plumbing/object"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/git/forge"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/migrate/hub"
	"slipway.dev/slipway/tasks/migrate/propose"
)

const migrationFile = "state/migration.json"

// Migration is one step of a migration, on its way through the four containers of its pod. They keep
// the Git credentials, the render and the hub's token apart, and each does nothing where the step has no need of it.
type Migration struct {
	Step  v1alpha1.MigrationStep
	Apply bool

	Change propose.Change
	// Objects are the migrated ones that go to the hub, as YAML.
	Objects [][]byte
	// Outcome is empty until the hub has been asked.
	Outcome step.Outcome
}

func (m *Migration) needsSource() bool {
	return m.Step == v1alpha1.StepVerify || m.Step == v1alpha1.StepPropose
}

// StartMigration notes what the run is for, and reads the source if it needs that.
func (s Steps) StartMigration(ctx context.Context, m *Migration, at fetch.Location) error {
	if err := s.Work.Reset(); err != nil {
		return err
	}
	if !m.needsSource() {
		return step.Write(s.Work, migrationFile, m)
	}
	repo, err := gitstore.Open(at.Repo, at.Credentials)
	if err != nil {
		return err
	}
	defer repo.Close()
	commit, err := fetch.Commit(ctx, repo, at.Ref)
	if err != nil {
		return err
	}
	state := &step.State{Run: &fleet.Run{}}
	if state.Source, err = step.Take(fetch.InputOf(repo, commit).Repo, s.Work.Path("source")); err != nil {
		return err
	}
	if state.Parent, err = s.Work.KeepParent(repo, commit); err != nil {
		return err
	}
	m.Change.Base = commit.Branch
	return cmp.Or(s.Work.Save(state, step.FetchedMigration), step.Write(s.Work, migrationFile, m))
}

// ContinueMigration does one container's part, and keeps the outcome for the next.
func (s Steps) ContinueMigration(part func(*Migration) error) (step.Outcome, error) {
	m, err := step.Read[*Migration](s.Work, migrationFile)
	if err == nil {
		err = part(m)
	}
	if err != nil {
		return step.Outcome{}, err
	}
	return m.Outcome, step.Write(s.Work, migrationFile, m)
}

// OnHub does the step's work on the hub. Propose verifies again, as the source may have moved since Verify.
func (m *Migration) OnHub(ctx context.Context, h *hub.Hub, fieldManager string, hosted []string) (err error) {
	switch {
	case m.Step == v1alpha1.StepInventory:
		m.Outcome, err = h.Inventory(ctx)
	case m.Step == v1alpha1.StepStorage:
		m.Outcome, err = h.Storage(ctx, m.Apply)
	case m.Step == v1alpha1.StepContract:
		m.Outcome, err = h.Contract(ctx, hosted, m.Apply)
	case len(m.Change.Files) == 0:
		m.Outcome = step.Done("the source has nothing to migrate")
	default:
		var objects object.Set
		for _, text := range m.Objects {
			objects = append(objects, object.Parse(text))
		}
		m.Outcome, err = h.Verify(ctx, objects, fieldManager)
	}
	return err
}

// Propose pushes what was verified. openForge gives nil where there is no token.
func (s Steps) Propose(ctx context.Context, m *Migration, to Destination, openForge func() (*forge.Client, error)) error {
	if m.Step != v1alpha1.StepPropose || len(m.Change.Files) == 0 || m.Outcome.Reason != v1alpha1.ReasonDone {
		return nil
	}
	if !m.Apply {
		m.Outcome = step.Planned("would push %s to the branch %s, with %s", english.Count(len(m.Change.Files), "file"), m.Change.Branch(),
			english.Count(len(m.Change.Losses), "capi-lossy warning"))
		return nil
	}
	state, err := s.Work.Load(step.FetchedMigration)
	if err != nil {
		return err
	}
	client, err := openForge()
	if err != nil {
		return err
	}
	repo, err := gitstore.Open(to.Repo, *to.Credentials)
	if err != nil {
		return err
	}
	defer repo.Close()
	who := gitobject.Signature{Name: cmp.Or(to.Name, "slipway"), Email: cmp.Or(to.Email, "noreply@slipway.dev")}
	return s.Work.WithParent(ctx, state.Parent, func(parent *gitstore.Commit, _ tree.Tree) (err error) {
		m.Outcome, err = propose.Push(ctx, m.Change, repo, parent, client, who)
		return err
	})
}

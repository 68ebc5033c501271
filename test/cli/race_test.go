package cli_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
)

// forge is a bare repo behind a transport, and a clone that pushes to it.
type forge struct {
	t      *testing.T
	bare   *gittest.Repo
	clone  *drive.Repo
	server *gitserver.Server
}

func overEachTransport(t *testing.T, test func(*testing.T, *forge)) {
	for _, transport := range []string{"folder", "http", "ssh"} {
		t.Run(transport, func(t *testing.T) {
			bare := gittest.NewBare(t)
			test(t, &forge{t, bare, drive.NewRepo(t), gitserver.Start(t, transport, bare.Dir)})
		})
	}
}

func fleetOf(replicas int) fixture.Files {
	return fixture.Hive("a", "b", "c").Edit("bases/hive/pool.yaml", "replicas: 3", fmt.Sprint("replicas: ", replicas))
}

func (f *forge) push(files fixture.Files) {
	f.clone.Set(files)
	f.clone.Git("push", "--quiet", f.bare.Dir, "main")
}

func (f *forge) publish() {
	f.t.Helper()
	drive.RunWith(f.t, f.server.Env, "", "publish", f.server.URL).Expect(f.t, 0)
}

// verify checks that every commit of the branch is the whole output of a source commit, each newer than the last, up to the newest.
func (f *forge) verify() {
	t := f.t
	t.Helper()
	f.bare.Fsck()
	sources, last := strings.Fields(f.bare.Git("rev-list", "--reverse", "main")), -1
	for commit := range strings.FieldsSeq(f.bare.Git("rev-list", "--reverse", "rendered")) {
		branch := drive.Branch(t, f.bare.Dir, commit)
		at := slices.IndexFunc(sources, func(sha string) bool { return strings.Contains(branch["hydrator.metadata"], sha) })
		if at <= last {
			t.Fatalf("the branch goes from source commit %d to %d", last, at)
		}
		fixture.Same(t, "commit "+commit, withoutHistory(drive.Render(t, drive.Branch(t, f.bare.Dir, sources[at]))), withoutHistory(branch))
		last = at
	}
	fixture.Same(t, "the source commit at the tip", len(sources)-1, last)
}

// While a slow publisher renders a change, the change is reverted and published. The manifests
// are then as the slow one found them, and still it must not get through.
func TestSlowPublisherAgainstItsOwnRevert(t *testing.T) {
	overEachTransport(t, func(t *testing.T, f *forge) {
		f.push(fleetOf(1))
		f.publish()
		f.push(fleetOf(2))
		rendering, resume, done := make(chan struct{}), make(chan struct{}), make(chan error)
		pause := sync.OnceFunc(func() { close(rendering); <-resume })
		go func() {
			_, err := pipelines.Publish(t.Context(), fetch.Location{Repo: f.server.URL, Credentials: gitstore.CredentialsFromEnv(f.server.Getenv)},
				pipelines.Destination{Branch: "rendered"}, pipelines.Options{Options: fetch.Options{Version: "test"}, Progress: func(int) { pause() }})
			done <- err
		}()
		select {
		case <-rendering:
		case err := <-done:
			t.Fatalf("the slow publisher rendered nothing: %v", err)
		}
		f.push(fleetOf(1))
		f.publish()
		close(resume)
		fixture.Must(t, <-done)
		fixture.Same(t, "the commits", "2", f.bare.Git("rev-list", "--count", "rendered"))
		f.verify()
	})
}

func TestRacingPublishers(t *testing.T) {
	fixture.SkipIfShort(t, "many publisher processes")
	overEachTransport(t, func(t *testing.T, f *forge) {
		var group sync.WaitGroup
		for i := range 8 {
			f.push(fleetOf(i % 3))
			for range 2 {
				cmd := drive.Command(t, f.server.Env, "publish", f.server.URL)
				group.Go(func() {
					if out, err := cmd.CombinedOutput(); err != nil {
						t.Errorf("%v: %s", err, out)
					}
				})
			}
		}
		group.Wait()
		f.verify()
	})
}

// killAfter starts a publisher and kills it after a delay. It reports whether the process was still running by then.
func (f *forge) killAfter(delay time.Duration) bool {
	f.t.Helper()
	cmd := drive.Command(f.t, f.server.Env, "publish", f.server.URL)
	fixture.Must(f.t, cmd.Start())
	timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }) // it may have exited
	defer timer.Stop()
	_ = cmd.Wait() // the state below distinguishes a kill from an exit
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signaled() && status.Signal() == syscall.SIGKILL
}

func TestKilledPublishers(t *testing.T) {
	fixture.SkipIfShort(t, "many publisher processes")
	const kills, maxAttempts = 14, 100
	overEachTransport(t, func(t *testing.T, f *forge) {
		f.push(fleetOf(0))
		start := time.Now()
		fixture.Must(t, drive.Command(t, f.server.Env, "publish", f.server.URL).Run())
		lifetime, random := time.Since(start), rand.New(rand.NewPCG(7, 7))
		killed := 0
		for i := 0; i < 20 || killed < kills && i < maxAttempts; i++ {
			f.push(fleetOf(i + 1))
			start = time.Now()
			// Writing comes last, so most kills are aimed late. The lifetime follows the machine's load.
			if f.killAfter(time.Duration(float64(lifetime) * (0.3 + 0.8*random.Float64()))) {
				killed++
				lifetime += lifetime / 20
			} else {
				lifetime = time.Since(start)
			}
		}
		if killed < kills {
			t.Errorf("only %d kills hit a running publisher, want %d", killed, kills)
		}
		f.publish()
		f.verify()
	})
}

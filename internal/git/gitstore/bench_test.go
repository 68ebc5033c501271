package gitstore

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
)

// rendered is a branch of nine files for each cluster, and a lock of 2 KB for each.
func rendered(clusters int) tree.Changes {
	changes := writes(fleet(clusters, 9))
	var lock strings.Builder
	for _, path := range slices.Sorted(maps.Keys(changes.Write)) {
		fmt.Fprintf(&lock, "- %s: %s\n  %s\n", path, tree.HashOf(changes.Write[path]), strings.Repeat(path, 4))
	}
	changes.Write["slipway.lock"] = []byte(lock.String())
	return changes
}

func eachFleet(b *testing.B, run func(b *testing.B, transport string, changes tree.Changes)) {
	for _, clusters := range []int{1000, 10000} {
		for _, transport := range []string{"folder", "http"} {
			b.Run(fmt.Sprint(transport, "-", clusters), func(b *testing.B) {
				b.ReportAllocs()
				run(b, transport, rendered(clusters))
			})
		}
	}
}

func BenchmarkFirstPush(b *testing.B) {
	eachFleet(b, func(b *testing.B, transport string, changes tree.Changes) {
		for b.Loop() {
			b.StopTimer()
			repo := serve(b, transport, gittest.NewBare(b))
			b.StartTimer()
			push(b, repo, "rendered", nil, changes)
		}
	})
}

// BenchmarkNextPush opens the repository, looks into every folder, reads the lock, and changes it and one folder.
func BenchmarkNextPush(b *testing.B) {
	eachFleet(b, func(b *testing.B, transport string, changes tree.Changes) {
		bare := gittest.NewBare(b)
		push(b, open(b, bare.Dir), "rendered", nil, changes)
		server := gitserver.Start(b, transport, bare.Dir)
		for round := 0; b.Loop(); round++ {
			repo := openWith(b, server.URL, CredentialsFromEnv(server.Getenv))
			parent := fetch(b, repo, "rendered")
			folders, err := parent.Tree().List("clusters")
			check(b, err)
			for _, folder := range folders {
				_, err := parent.Tree().Hash("clusters/" + folder.Name + "/object-0.yaml")
				check(b, err)
			}
			lock, err := parent.Tree().Read("slipway.lock", 1<<30)
			check(b, err)
			next := fleet(1, 9)
			next["slipway.lock"] = string(lock)
			for path := range next {
				next[path] += fmt.Sprintln("#", round)
			}
			push(b, repo, "rendered", parent, writes(next))
		}
	})
}

package main

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"testing"
	"time"
)

func TestOnlyALocalMissFails(t *testing.T) {
	for _, c := range []struct {
		row row
		met bool
	}{
		{faster("", time.Second, "", 6*time.Second, 6), true},
		{faster("", time.Second, "", 5*time.Second, 6), false},
		{within("", 12*time.Second, "", time.Second, 12), true},
		{within("", 13*time.Second, "", time.Second, 12), false},
		{beside("", time.Minute, "", time.Second), true},
		{memoryUnder("", 299<<20, 300), true},
		{memoryUnder("", 300<<20, 300), false},
	} {
		for _, c.row.transport = range []string{local, overHTTP} {
			if err, pass := report(io.Discard, []row{c.row}), c.met || c.row.transport == overHTTP; (err == nil) != pass {
				t.Errorf("report(%+v) = %v", c.row, err)
			}
		}
	}
}

func TestAPublishMustDoExactlyTheWork(t *testing.T) {
	const changed, skipped = `{"state": "changed", "rendered": true}`, `{"state": "unchanged", "rendered": false}`
	for output, valid := range map[string]bool{
		`{"published": "tip", "clusters": [` + changed + `,` + skipped + `]}`:                       true,
		`{"clusters": [` + changed + `,` + skipped + `]}`:                                           false,
		`{"published": "tip", "clusters": [` + changed + `,` + skipped + `, {"state": "removed"}]}`: false,
		`{"published": "tip", "clusters": [` + changed + `]}`:                                       false,
		`{"published": "tip", "clusters": [` + skipped + `,` + skipped + `]}`:                       false,
		`{"published": "tip", "clusters": [` + changed + `, {"rendered": true}]}`:                   false,
		`{"published": "tip", "clusters": [` + changed + `,` + skipped + `], "findings": [{}]}`:     false,
	} {
		var got outcome
		if err := json.Unmarshal([]byte(output), &got); err != nil {
			t.Fatal(err)
		}
		if err := got.verify("tip", 2, work{changed: 1}); (err == nil) != valid {
			t.Errorf("verify(%s) = %v", output, err)
		}
	}
}

func TestMeasurementsTakeTurns(t *testing.T) {
	costs := []time.Duration{9, 40, 1, 60, 2, 50}
	next := func(context.Context) (sample, error) {
		cost := costs[0]
		costs = costs[1:]
		return sample{cost, int64(cost)}, nil
	}
	got, err := alternate(t.Context(), 3, next, next)
	if want := []sample{{2, 9}, {50, 60}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("alternate = %v, %v, want %v", got, err, want)
	}
}

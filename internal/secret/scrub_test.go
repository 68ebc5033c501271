package secret

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestScrubLeavesNoPartOfAValue(t *testing.T) {
	for _, c := range []struct {
		text   string
		values []string
		want   string
	}{
		{"no value", []string{"", "absent"}, "no value"},
		{"a tok, a tok", []string{"tok"}, "a ***, a ***"},
		{"<token-long>", []string{"token", "token-long"}, "<***>"},
		{"<abcdef>", []string{"abcd", "cdef"}, "<***>"},
		{"<ababa>", []string{"aba"}, "<***>"},
		{"x", []string{"x"}, "***"},
	} {
		if got := Scrub(c.text, c.values...); got != c.want {
			t.Errorf("Scrub(%q, %q) = %q, want %q", c.text, c.values, got, c.want)
		}
	}
}

func TestScrubErrorKeepsTheCause(t *testing.T) {
	err := ScrubError(fmt.Errorf("sent hunter2: %w", io.EOF), "hunter2")
	if err.Error() != "sent ***: EOF" || !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
	if err := ScrubError(nil, "hunter2"); err != nil {
		t.Errorf("got %v for nil", err)
	}
}

func TestScrubPartsFindsOtherForms(t *testing.T) {
	values := []string{"key=hunter2", "c3dvcmRmaXNo", "first-line\nsecond-line", "abc"}
	got := ScrubParts("hunter2 aHVudGVyMg== swordfish second-line abc", values, nil)
	if want := "… … … … abc"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package yamltext

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"testing"
)

func randomValue(random *rand.Rand, depth int) any {
	parts := []string{"a", "B", "key", "y", "No", "true", "Null", "inf", "e", "1", "0x", "-", "---", "...", ".", "/", "=", ",", "_", ":", " ",
		"#", "'", `"`, "~", "*", "[", "{", "?", "|", "%", "2026-01-01", "<<", "\\", "\n", "\t", "é"}
	text := func(among int) (s string) {
		for range random.IntN(4) {
			s += parts[random.IntN(among)]
		}
		return s
	}
	switch kind := random.IntN(6); {
	case depth == 0 || kind == 0 && depth < 4:
		m := map[string]any{}
		for range random.IntN(4) {
			m[[]string{"k", "k", "k", "k", ""}[random.IntN(5)]+text(1+random.IntN(22))] = randomValue(random, depth+1)
		}
		return m
	case kind == 1 && depth < 4:
		list := make([]any, random.IntN(3))
		for i := range list {
			list[i] = randomValue(random, depth+1)
		}
		return list
	case kind == 2:
		return []any{nil, true, int64(-7), 1.5e300, json.Number("18446744073709551615")}[random.IntN(5)]
	default:
		return text(len(parts))
	}
}

func TestMarshalWritesWhatTheEncoderWould(t *testing.T) {
	random, direct := rand.New(rand.NewPCG(1, 1)), 0
	for range 20_000 {
		value := randomValue(random, 0).(map[string]any)
		if got, want := Marshal(value), Encode(NodeOf(value)); !bytes.Equal(got, want) {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
		if len(value) > 0 && new(blockWriter).mapping(value, 0) {
			direct++
		}
	}
	if direct < 5000 {
		t.Errorf("only %d values were written without the encoder, which proves little", direct)
	}
}

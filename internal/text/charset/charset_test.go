package charset

import "testing"

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"":                      "",
		"é\r\n":                 "é\r\n",
		"\xe9":                  "\xe9",
		BOM:                     "",
		BOM + "é":               "é",
		"\xff\xfe\x16\x4ea\x00": "世a",
		"\xfe\xff\x4e\x16\x00a": "世a",
		"\xff\xfea\x00b":        "a\uFFFD",
	} {
		if got := string(Decode([]byte(data))); got != want {
			t.Errorf("Decode(%q) = %q, want %q", data, got, want)
		}
	}
}

package chart

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"
	_ "time/tzdata" // a zone's name must mean the same on a machine that has no zone files

	"github.com/Masterminds/sprig/v3"
)

// worlds is the number of different worlds.
const worlds = 3

// A world replaces the template functions that depend on chance, the clock or the machine. Each world gives answers that
// are fixed, and unlike those of the others. Output that is the same in all does not depend on them.
type world struct {
	n int
	// called has the names of the functions whose answer would differ in another world.
	called map[string]bool
	budget
}

func newWorld(n int) *world { return &world{n: n, called: map[string]bool{}} }

// pick returns the world's own answer to a call.
func pick[T any](w *world, name string, answers [worlds]T) T {
	w.called[name] = true
	return answers[w.n]
}

type certificate struct{ Cert, Key string }

func (w *world) funcs() template.FuncMap {
	sprigs := sprig.TxtFuncMap()
	funcs := template.FuncMap{
		"randInt": func(low, high int) int {
			return pick(w, "randInt", [worlds]int{low, high - 1, min(low+1, high-1)})
		},
		"shuffle": func(text string) string {
			runes := []rune(text)
			by := min(pick(w, "shuffle", [worlds]int{0, 1, len(runes) / 2}), len(runes))
			return string(runes[by:]) + string(runes[:by])
		},
		// Go's order of a map is random, so any order is one that Helm may give.
		"keys": func(dicts ...map[string]any) []string {
			keys := []string{}
			for _, dict := range dicts {
				keys = append(keys, sortedKeys(dict)...)
			}
			return keys
		},
		"values": func(dict map[string]any) []any {
			values := []any{}
			for _, key := range sortedKeys(dict) {
				values = append(values, dict[key])
			}
			return values
		},
	}
	funcs["uuidv4"] = func() string {
		return strings.ReplaceAll("xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx", "x", w.digit("uuidv4"))
	}
	for name, letters := range map[string][worlds]string{
		"randAlpha": {"a", "Z", "m"}, "randAlphaNum": {"a", "Z", "m"}, "randAscii": {"a", "Z", "m"}, "randNumeric": {"1", "9", "2"},
	} {
		funcs[name] = func(n int) string { return strings.Repeat(pick(w, name, letters), w.spend(n)) }
	}
	funcs["randBytes"] = func(n int) string { return encoded(strings.Repeat(w.digit("randBytes"), w.spend(n))) }
	for _, name := range []string{"bcrypt", "htpasswd", "genPrivateKey"} {
		funcs[name] = func(...any) string { return name + w.digit(name) }
	}
	for _, name := range []string{"genCA", "genSelfSignedCert", "genSignedCert"} {
		funcs[name] = func(...any) certificate { return certificate{"cert" + w.digit(name), "key" + w.digit(name)} }
		funcs[name+"WithKey"] = func(args ...any) certificate {
			return certificate{"cert" + w.digit(name+"WithKey"), fmt.Sprint(args[len(args)-1])}
		}
	}
	funcs["encryptAES"] = func(password, text string) (string, error) { // decryptAES has to undo it
		w.called["encryptAES"] = true
		return sprigs["encryptAES"].(func(string, string) (string, error))(password, text)
	}
	maps.Copy(funcs, w.clock(sprigs))
	maps.Copy(funcs, w.bounded(sprigs))
	return funcs
}

func (w *world) digit(name string) string {
	w.called[name] = true
	return strconv.Itoa(w.n + 1)
}

// now returns times that differ in every part, and lie before and after any date that a chart is likely to name.
func (w *world) now(name string) time.Time {
	return pick(w, name, [worlds]time.Time{
		time.Date(2001, 2, 3, 4, 5, 6, 7e6, time.UTC),
		time.Date(2098, 11, 24, 17, 48, 59, 89e7, time.UTC),
		time.Date(2030, 6, 15, 12, 30, 30, 5e8, time.UTC),
	})
}

// clock returns the functions that read the time or the machine's zone, which is UTC here.
func (w *world) clock(sprigs template.FuncMap) template.FuncMap {
	timeOf := func(name string, date any) any {
		switch date.(type) {
		case time.Time, *time.Time, int, int32, int64:
			return date
		default: // Sprig takes anything else for the present
			return w.now(name)
		}
	}
	inZone := func(layout string, date any, zone string) string {
		if zone == "Local" {
			zone = "UTC"
		}
		return sprigs["dateInZone"].(func(string, any, string) string)(layout, timeOf("date", date), zone)
	}
	return template.FuncMap{
		"now":            func() time.Time { return w.now("now") },
		"ago":            func(any) string { return w.digit("ago") + "s" },
		"date":           func(layout string, date any) string { return inZone(layout, date, "UTC") },
		"dateInZone":     inZone,
		"date_in_zone":   inZone,
		"htmlDate":       func(date any) string { return inZone(time.DateOnly, date, "UTC") },
		"htmlDateInZone": func(date any, zone string) string { return inZone(time.DateOnly, date, zone) },
		"mustToDate":     func(layout, text string) (time.Time, error) { return time.ParseInLocation(layout, text, time.UTC) },
		"toDate": func(layout, text string) time.Time {
			t, _ := time.ParseInLocation(layout, text, time.UTC)
			return t
		},
		"durationRound": func(duration any) string {
			if _, since := duration.(time.Time); since {
				return w.digit("durationRound") + "s"
			}
			return sprigs["durationRound"].(func(any) string)(duration)
		},
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

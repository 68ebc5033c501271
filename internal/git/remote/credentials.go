package remote

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/text/charset"
)

const defaultTimeout = time.Minute

// Credentials say where to find what a connection needs. The zero value has none.
type Credentials struct {
	// Both are functions so that printing a Credentials shows no secret.
	getenv func(string) string
	secret func() map[string][]byte
	// only, if it is set, is the one source of an HTTP login, apart from a GitHub App.
	only   func(repo *url.URL, urlUser string) (login, error)
	tokens *Tokens
}

// FromEnv returns the credentials that the environment names. They are read at each connection.
func FromEnv(getenv func(string) string) Credentials {
	return Credentials{getenv: getenv, tokens: &Tokens{}}
}

// FromSecret treats data as a credentials folder. It reads only the proxy and the timeout from the environment.
func FromSecret(data map[string][]byte, getenv func(string) string) Credentials {
	return Credentials{
		secret: func() map[string][]byte { return data },
		tokens: &Tokens{},
		getenv: func(name string) string {
			if name == "SLIPWAY_GIT_TIMEOUT" || strings.HasSuffix(strings.ToUpper(name), "_PROXY") {
				return getenv(name)
			}
			return ""
		},
	}
}

func (c Credentials) env(name string) string {
	if c.getenv == nil {
		return ""
	}
	return strings.TrimRight(c.getenv(name), "\r\n")
}

func (c Credentials) timeout() (time.Duration, error) {
	text := c.env("SLIPWAY_GIT_TIMEOUT")
	if text == "" {
		return defaultTimeout, nil
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, exit.Usagef("SLIPWAY_GIT_TIMEOUT is %q, and must be a duration such as 90s", text)
	}
	return timeout, nil
}

// A source is a folder of credential files, or a Secret's data.
type source struct {
	folder string
	data   map[string][]byte
}

// sources returns the configured sources, in order.
func (c Credentials) sources() []source {
	if c.secret != nil {
		return []source{{data: c.secret()}}
	}
	var sources []source
	for _, folder := range filepath.SplitList(c.env("SLIPWAY_GIT_CREDENTIALS")) {
		if folder != "" { // In Tekton, an unbound workspace has an empty path.
			sources = append(sources, source{folder: folder})
		}
	}
	return sources
}

// home returns a folder below the user's home, or an empty source if that folder is not accessible.
func (c Credentials) home(name string) source {
	home := c.env("HOME")
	// The dot checks that it can be entered: a container's HOME often belongs to another user.
	if _, err := os.Stat(filepath.Join(home, name) + "/."); home == "" || err != nil {
		return source{}
	}
	return source{folder: filepath.Join(home, name)}
}

func (c Credentials) checkFolders() error {
	for _, s := range c.sources() {
		if _, err := s.names(); err != nil {
			// Omit the path: users may mistakenly set this variable to a secret.
			return fmt.Errorf("SLIPWAY_GIT_CREDENTIALS must list folders that can be read: %w", errors.Unwrap(err))
		}
	}
	return nil
}

func (s source) names() ([]string, error) {
	if s.folder == "" {
		return slices.Sorted(maps.Keys(s.data)), nil
	}
	entries, err := os.ReadDir(s.folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// A file is one credential file. Its text is empty if it does not exist.
type file struct {
	label string // for messages
	text  string
}

func (s source) read(name string) (file, error) {
	if s.folder == "" {
		return file{label: "the Secret's " + name, text: cleanText(s.data[name])}, nil
	}
	f, err := readFile(filepath.Join(s.folder, name))
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	return f, err
}

func readFile(path string) (file, error) {
	data, err := os.ReadFile(path)
	return file{label: path, text: cleanText(data)}, err
}

// readVariable reads the file that a variable names. An error omits the path, which may be the key itself.
func readVariable(variable, path string) (file, error) {
	f, err := readFile(path)
	if err != nil {
		return file{}, fmt.Errorf("%s must name a file that can be read: %w", variable, errors.Unwrap(err))
	}
	return f, nil
}

// cleanText removes the byte order mark, carriage returns and final newlines that editors and `echo` add.
func cleanText(data []byte) string {
	text := string(charset.Decode(data))
	return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
}

// gather reads the file that a variable names, if it is set, and then the named files of each source.
func (c Credentials) gather(variable string, names ...string) ([]file, error) {
	var files []file
	if path := c.env(variable); path != "" {
		f, err := readVariable(variable, path)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	for _, s := range c.sources() {
		found, err := s.readAll(names...)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

// readAll returns those of the files that exist.
func (s source) readAll(names ...string) ([]file, error) {
	var files []file
	for _, name := range names {
		f, err := s.read(name)
		if err != nil {
			return nil, err
		}
		if f.text != "" {
			files = append(files, f)
		}
	}
	return files, nil
}

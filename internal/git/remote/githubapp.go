package remote

import (
	"cmp"
	"crypto/rsa"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/golang-jwt/jwt/v4"
)

// The files of a GitHub App in a credentials folder. Argo CD and Flux differ only in their name for the API.
const (
	AppID           = "githubAppID"
	AppInstallation = "githubAppInstallationID"
	AppPrivateKey   = "githubAppPrivateKey"
	AppFluxAPI      = "githubAppBaseURL"
	AppArgoCDAPI    = "githubAppEnterpriseBaseUrl"
)

// App is a GitHub App, which has tokens issued for one repository at a time.
type App struct {
	id           int64
	installation int64 // 0 if GitHub is to be asked
	key          *rsa.PrivateKey
	api          *url.URL // nil if none is configured
	origin       string   // the variable or file that its key came from
}

// App returns the first GitHub App in the environment or in the sources, or nil.
func (c Credentials) App() (*App, error) { return c.appIn(c.sources()) }

// AppIn is like App, with a folder in place of the sources.
func (c Credentials) AppIn(folder string) (*App, error) { return c.appIn([]source{{folder: folder}}) }

func (c Credentials) appIn(sources []source) (*App, error) {
	const keyFile = "SLIPWAY_GITHUB_APP_KEY_FILE"
	variable := func(name string) file { return file{name, c.env(name)} }
	if id, key := variable("SLIPWAY_GITHUB_APP_ID"), variable(keyFile); id.text != "" || key.text != "" {
		if key.text != "" {
			f, err := readVariable(keyFile, key.text)
			if err != nil {
				return nil, err
			}
			key.text = f.text
		}
		return parseApp(id, variable("SLIPWAY_GITHUB_APP_INSTALLATION_ID"), key, variable("SLIPWAY_GITHUB_APP_API"))
	}
	for _, s := range sources {
		if app, err := s.app(); app != nil || err != nil {
			return app, err
		}
	}
	return nil, nil
}

func (s source) app() (_ *App, err error) {
	files := map[string]file{}
	for _, name := range []string{AppID, AppInstallation, AppPrivateKey, AppFluxAPI, AppArgoCDAPI} {
		if files[name], err = s.read(name); err != nil {
			return nil, err
		}
	}
	if files[AppID].text == "" && files[AppPrivateKey].text == "" {
		return nil, nil
	}
	api := files[AppFluxAPI]
	if api.text == "" {
		api = files[AppArgoCDAPI]
	}
	return parseApp(files[AppID], files[AppInstallation], files[AppPrivateKey], api)
}

// parseApp quotes no value in an error, since the key may be in the wrong place.
func parseApp(id, installation, key, api file) (_ *App, err error) {
	app := &App{origin: key.label}
	if app.id, err = strconv.ParseInt(strings.TrimSpace(id.text), 10, 64); err != nil {
		return nil, fmt.Errorf("%s must be the GitHub App's ID, which is a number and not its client ID", id.label)
	}
	if app.installation, err = strconv.ParseInt(cmp.Or(strings.TrimSpace(installation.text), "0"), 10, 64); err != nil {
		return nil, fmt.Errorf("%s must be the number of the GitHub App's installation, or be left out", installation.label)
	}
	if app.key, err = jwt.ParseRSAPrivateKeyFromPEM([]byte(key.text)); err != nil {
		return nil, fmt.Errorf("%s must give the GitHub App's private key, as the PEM file from GitHub", key.label)
	}
	if api.text == "" {
		return app, nil
	}
	u, err := url.Parse(strings.TrimSpace(api.text))
	if err != nil || !slices.Contains([]string{"https", "http"}, u.Scheme) || u.Host == "" || u.User != nil || u.RawQuery != "" {
		return nil, fmt.Errorf("%s must be the URL of GitHub's API, such as https://github.example.com/api/v3", api.label)
	}
	app.api = u
	return app, nil
}

// gitAPI returns the API that issues the tokens for Git. It never follows from a repository's URL, which may be a
// stranger's: whoever is sent the App's signature can have any token issued.
func (a *App) gitAPI() *url.URL {
	return cmp.Or(a.api, &url.URL{Scheme: "https", Host: "api.github.com"})
}

// serves reports whether a repository is on the App's server.
func (a *App) serves(repo *url.URL) bool {
	api := a.gitAPI()
	return Origin(repo) == Origin(api) || Origin(&url.URL{Scheme: repo.Scheme, Host: "api." + repo.Host}) == Origin(api)
}

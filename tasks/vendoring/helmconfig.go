package vendoring

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"github.com/docker/cli/cli/config/configfile"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/internal/git/remote"
)

// below returns a path in the folder that a variable names, or "" if it is not set.
func (d *downloader) below(variable string, names ...string) string {
	if d.getenv(variable) == "" {
		return ""
	}
	return filepath.Join(d.getenv(variable), filepath.Join(names...))
}

// helmFile returns where Helm keeps a file of its configuration.
func (d *downloader) helmFile(variable, name string) string {
	home := ".config"
	if runtime.GOOS == "darwin" {
		home = "Library/Preferences"
	}
	return cmp.Or(d.getenv(variable), d.below("HELM_CONFIG_HOME", name),
		d.below("XDG_CONFIG_HOME", "helm", name), d.below("HOME", home, "helm", name))
}

// readOptional returns nothing for a file that does not exist.
func readOptional(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// A helmRepository is an entry of Helm's repositories.yaml.
type helmRepository struct {
	URL                string `json:"url"`
	Username           string `json:"username"`
	Password           string `json:"password"`
	CertFile           string `json:"certFile"`
	KeyFile            string `json:"keyFile"`
	CAFile             string `json:"caFile"`
	Insecure           bool   `json:"insecure_skip_tls_verify"`
	PassCredentialsAll bool   `json:"pass_credentials_all"`
}

// helmRepository returns what `helm repo add` has stored for a URL, or the zero value.
func (d *downloader) helmRepository(repo *url.URL) (helmRepository, error) {
	file := d.helmFile("HELM_REPOSITORY_CONFIG", "repositories.yaml")
	data, err := readOptional(file)
	if err != nil {
		return helmRepository{}, err
	}
	var config struct {
		Repositories []helmRepository `json:"repositories"`
	}
	if yaml.Unmarshal(data, &config) != nil {
		return helmRepository{}, fmt.Errorf("%s is malformed", file) // the cause may quote a password
	}
	for _, r := range config.Repositories {
		if u, err := url.Parse(r.URL); err == nil && remote.Origin(u) == remote.Origin(repo) &&
			path.Clean("/"+u.Path) == path.Clean("/"+repo.Path) {
			return r, nil
		}
	}
	return helmRepository{}, nil
}

// repositoryClient returns a client with the login and the certificates for a chart repository.
func (d *downloader) repositoryClient(repo *url.URL) (*web, error) {
	client, err := d.newWeb("give the repository's login to `helm repo add`")
	if err != nil {
		return nil, err
	}
	stored, err := d.helmRepository(repo)
	if err != nil {
		return nil, err
	}
	if client.login = repo.User; client.login == nil && stored.Username+stored.Password != "" {
		client.login = url.UserPassword(stored.Username, stored.Password)
	}
	if !stored.PassCredentialsAll {
		client.origin = remote.Origin(repo)
	}
	return client, stored.secure(client.transport.TLSClientConfig)
}

func (r helmRepository) secure(config *tls.Config) error {
	config.InsecureSkipVerify = r.Insecure
	if r.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(r.CertFile, r.KeyFile)
		if err != nil {
			return fmt.Errorf("reading the repository's certFile and keyFile: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	if r.CAFile != "" {
		data, err := os.ReadFile(r.CAFile)
		if err != nil {
			return fmt.Errorf("reading the repository's caFile: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(data) {
			return fmt.Errorf("%s holds no PEM certificate", r.CAFile)
		}
	}
	return nil
}

// registryLogin returns the login that Helm has for a registry, or else Docker's. Either may name a credential helper.
func (d *downloader) registryLogin(registry name.Registry) (authn.Authenticator, error) {
	key := registry.RegistryStr()
	if key == name.DefaultRegistry || key == "registry-1.docker.io" {
		key = authn.DefaultAuthKey
	}
	docker := cmp.Or(d.below("DOCKER_CONFIG", "config.json"), d.below("HOME", ".docker", "config.json"))
	for _, file := range []string{d.helmFile("HELM_REGISTRY_CONFIG", "registry/config.json"), docker} {
		data, err := readOptional(file)
		if err != nil {
			return nil, err
		}
		config := configfile.New(file)
		if config.LoadFromReader(bytes.NewReader(data)) != nil {
			return nil, fmt.Errorf("%s is malformed", file) // the cause may quote a password
		}
		found, err := config.GetAuthConfig(key)
		if err != nil {
			return nil, fmt.Errorf("asking the credential helper of %s: %w", file, err)
		}
		login := authn.AuthConfig{
			Username: found.Username, Password: found.Password, IdentityToken: found.IdentityToken, RegistryToken: found.RegistryToken,
		}
		if login != (authn.AuthConfig{}) {
			return authn.FromConfig(login), nil
		}
	}
	return authn.Anonymous, nil
}

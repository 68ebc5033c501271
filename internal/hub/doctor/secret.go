package doctor

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/internal/git/remote"
	"slipway.dev/slipway/internal/text/english"
)

// secret returns the data of a Secret, or a check that explains why it could not be read.
func (d *doctor) secret(ctx context.Context, check, name string) (map[string][]byte, *Check) {
	secret, err := d.kube.CoreV1().Secrets(d.Namespace).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, new(failed(check, fmt.Sprintf("there is no Secret %s/%s", d.Namespace, name), "create it, or correct the Fleet"))
	} else if err != nil {
		return nil, new(checkError(check, "read the Secret "+name, err))
	}
	return secret.Data, nil
}

func (d *doctor) checkKey(ctx context.Context, check, name, key string) Check {
	data, problem := d.secret(ctx, check, name)
	if problem != nil {
		return *problem
	}
	if keys := nonEmptyKeys(data); !slices.Contains(keys, key) {
		return failed(check, describeKeys(name, keys), fmt.Sprintf("give it the key %q", key))
	}
	return ok(check, name+" has "+key)
}

// checkForgeKeys accepts a token, or a GitHub App.
func (d *doctor) checkForgeKeys(ctx context.Context, check, name string) Check {
	data, problem := d.secret(ctx, check, name)
	if problem != nil {
		return *problem
	}
	keys := nonEmptyKeys(data)
	switch app, err := remote.FromSecret(data, d.Getenv).App(); {
	case slices.Contains(keys, "token"):
		return ok(check, name+" has token")
	case err != nil:
		return failed(check, name+": "+err.Error(), `see "GitHub Apps" in docs/git-access.md`)
	case app == nil:
		return failed(check, describeKeys(name, keys), `give it the key "token", or the keys of a GitHub App`)
	default:
		return ok(check, name+" has a GitHub App")
	}
}

func checkGitKeys(check, name, url string, data map[string][]byte) Check {
	keys := nonEmptyKeys(data)
	if strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://") {
		if !slices.Contains(keys, "password") && !slices.Contains(keys, ".git-credentials") &&
			!slices.Contains(keys, remote.AppPrivateKey) {
			// A public repo needs no login.
			return warning(check, describeKeys(name, keys)+", and so no login", `give it the keys "username" and "password", or ".git-credentials"`)
		}
		return ok(check, describeKeys(name, keys))
	}
	private := func(key string) bool {
		return key == "ssh-privatekey" || strings.HasPrefix(key, "id_") && !strings.HasSuffix(key, ".pub")
	}
	if !slices.ContainsFunc(keys, private) || !slices.Contains(keys, "known_hosts") {
		return failed(check, describeKeys(name, keys), `for SSH, give it the keys "ssh-privatekey" and "known_hosts"`)
	}
	return ok(check, describeKeys(name, keys))
}

func nonEmptyKeys(data map[string][]byte) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(data)), func(key string) bool { return len(bytes.TrimSpace(data[key])) == 0 })
}

func describeKeys(name string, keys []string) string {
	if len(keys) == 0 {
		return name + " is empty"
	}
	return name + " has " + english.List(keys)
}

// secretValues returns the values to scrub from an error, in case a server quotes what it was sent.
func secretValues(data map[string][]byte) []string {
	var values []string
	for key, value := range data {
		if slices.Contains([]string{remote.AppID, remote.AppInstallation}, key) && len(value) < 16 {
			continue // these numbers are public, and may be part of others
		}
		// A short user name is not a token, and is likely to be part of other words.
		if text := strings.TrimSpace(string(value)); key != "username" || len(text) >= 16 {
			values = append(values, text)
		}
	}
	return values
}

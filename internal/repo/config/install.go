package config

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/provider/hive/workdir"
	"slipway.dev/slipway/internal/provider/ocm"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
)

func (c *Config) validateRegistration(d *document) {
	r, at := c.Registration, field{"registration"}
	if r == nil {
		return
	}
	c.Registered = d.selector(at.key("clusterSelector"), r.ClusterSelector)
	if !slices.Contains([]string{"", v1alpha1.ImportAuto, v1alpha1.ImportHosted}, r.Import) {
		d.report(at.key("import"), invalid("import must be %s or %s", v1alpha1.ImportAuto, v1alpha1.ImportHosted))
	}
	for key, name := range map[string]string{"clusterSet": r.ClusterSet, "hostingCluster": r.HostingCluster} {
		if len(validation.IsValidLabelValue(name)) > 0 {
			d.report(at.key(key), invalid("%s is not a valid name", key))
		}
	}
	for i, addon := range r.Addons {
		if !slices.Contains(ocm.Addons(), addon) {
			d.report(at.key("addons").item(i), invalid("there is no addon %q", addon).
				WithHint("the addons are %s", strings.Join(ocm.Addons(), ", ")))
		}
	}
}

// loadSample reads the installer's tree. Its files are parsed only if a glob matches them.
func (c *Config) loadSample(repo *source.Repo) ([]finding.Finding, error) {
	if c.InstallerSample == "" {
		return nil, nil
	}
	dir, _, err := repo.Resolve(c.InstallerSample)
	c.Sample = workdir.Dir{}
	if err == nil {
		err = tree.Walk(tree.Sub(repo, dir), ".", func(name string, kind tree.Kind) (bool, error) {
			if kind == tree.Dir {
				return true, nil
			}
			data, err := repo.ReadFile(tree.Join(dir, name))
			c.Sample.Add(name, workdir.NewFile(data))
			c.Shared = append(c.Shared, tree.Join(dir, name))
			return false, err
		})
	}
	switch line := c.Line("installerSample"); {
	case source.IsContentError(err):
		return []finding.Finding{source.Unreadable(finding.ConfigInvalid, c.InstallerSample, err).At(File, line)}, nil
	case err == nil && len(c.Sample) == 0:
		return []finding.Finding{invalid("%s is not a folder with files in it", c.InstallerSample).At(File, line)}, nil
	}
	return nil, err
}

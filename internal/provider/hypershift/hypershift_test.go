package hypershift_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"slipway.dev/slipway/tasks/report"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// folder is the hosted cluster h, with patches of its two specs, and more objects.
type folder struct{ cluster, pool, objects string }

func (f folder) files(t *testing.T) fixture.Files {
	files := fixture.Hosted("h")
	for name, patch := range map[string]string{"clusters/h/cluster.yaml": f.cluster, "clusters/h/pool.yaml": f.pool} {
		files[name] = fixture.Merged(t, files[name], "spec: {"+patch+"}")
	}
	if f.objects != "" {
		files = fixture.WithObject(files, "h", f.objects)
	}
	return files
}

func at(tag string) string { return "release: {image: 'example.com/ocp:" + tag + "'}" }

func planeAt(tag string) string { return "controlPlaneRelease: {image: 'example.com/ocp:" + tag + "'}" }

func configMap(name, key, text string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s, namespace: hosted}\ndata: {%s: %q}\n", name, key, text)
}

func sshKey(name, key, text string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: Secret\nmetadata: {name: %s, namespace: hosted}\nstringData: {%s: %s}\n", name, key, text)
}

func kubelet(pods string) string {
	return "{apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig, spec: {kubeletConfig: {maxPods: " + pods + "}}}"
}

// services returns the four services, of which the API server's is published as given.
func services(api string) string {
	items := []string{"{service: APIServer, servicePublishingStrategy: {" + api + "}}"}
	for _, name := range []string{"OAuthServer", "Konnectivity", "Ignition"} {
		items = append(items, "{service: "+name+", servicePublishingStrategy: {type: Route, route: {hostname: "+name+".example.com}}}")
	}
	return "services: [" + strings.Join(items, ", ") + "]"
}

func expect(t *testing.T, r drive.Result, want string) {
	t.Helper()
	if want == "" {
		r.ExpectFindings(t)
		return
	}
	r.ExpectFindings(t, strings.Split(want, " | ")...)
}

func TestValidation(t *testing.T) {
	const aws, refused, skew = "platform: {type: AWS, aws: {region: r}}, ", "error admission-refused...", "error version-skew..."
	const config, tuning, profile = "config: [{name: a}]", "tuningConfig: [{name: a}]", "{kind: PerformanceProfile}"
	machines := func(cidr string) string { return "networking: {machineNetwork: [{cidr: '" + cidr + "'}]}" }
	for name, c := range map[string]struct {
		folder
		want string
	}{
		"valid":           {folder{cluster: aws + machines("10.0.0.0/16")}, ""},
		"dual stack":      {folder{cluster: "networking: {clusterNetwork: [{cidr: 10.132.0.0/14}, {cidr: 'fd01::/48'}]}"}, ""},
		"IPv6":            {folder{cluster: "networking: {clusterNetwork: [{cidr: 'fd01::/48'}], serviceNetwork: [{cidr: 'fd02::/112'}]}"}, ""},
		"overlap":         {folder{cluster: machines("10.132.0.0/16")}, refused + "overlaps the default clusterNetwork"},
		"IBM Cloud":       {folder{cluster: "platform: {type: IBMCloud}, " + machines("10.132.0.0/16")}, ""},
		"no CIDR":         {folder{cluster: machines("10.0.0.0")}, refused + "is not a CIDR"},
		"two families":    {folder{cluster: machines("fd03::/64")}, refused + "different IP families"},
		"advertised":      {folder{cluster: machines("172.20.0.0/24")}, refused + "contains 172.20.0.1"},
		"KubeVirt subnet": {folder{cluster: "platform: {type: KubeVirt}, " + machines("100.66.1.0/24")}, refused + "internalJoinSubnet"},
		"SDN":             {folder{cluster: "networking: {networkType: OpenShiftSDN}"}, refused + "OpenShiftSDN"},
		"node port":       {folder{cluster: services("type: NodePort, nodePort: {address: api.example.com, port: 32767}")}, ""},
		"port range":      {folder{cluster: services("type: NodePort, nodePort: {address: 10.0.0.1, port: 6443}")}, refused + "outside the range"},
		"port address":    {folder{cluster: services("type: NodePort, nodePort: {address: 172.31.0.9}")}, refused + "is inside"},
		"AWS route":       {folder{cluster: aws + services("type: Route")}, refused + "a Route with a hostname"},
		"AWS missing":     {folder{cluster: "platform: {type: AWS}"}, refused + "needs spec.platform.aws"},
		"one hostname":    {folder{cluster: services("type: Route, route: {hostname: Ignition.example.com}")}, refused + "same hostname"},
		"SSH key's name":  {folder{"sshKey: {name: a}", "", sshKey("a", "key.pub", "x")}, refused + "no key id_rsa.pub"},

		"pool ahead":         {folder{pool: at("4.20.0")}, skew + "is newer"},
		"pool a patch ahead": {folder{pool: at("4.19.4")}, "warning version-skew"},
		"ahead of the plane": {folder{cluster: planeAt("4.18.1")}, skew + "4.18.1"},
		"pool behind":        {folder{pool: at("4.16.0")}, ""},
		"pool far behind":    {folder{pool: at("4.15.9")}, skew + "behind"},
		"behind 5.0":         {folder{cluster: at("5.0.0"), pool: at("4.20.0")}, ""},
		"far behind 5.0":     {folder{cluster: at("5.0.0")}, skew + "behind"},
		"by digest":          {folder{cluster: "release: {image: 'example.com/ocp@sha256:abc'}", pool: at("4.30.0")}, ""},
		"arm on multi":       {folder{pool: "arch: arm64"}, ""},
		"arm on x86":         {folder{cluster: at("4.19.3-x86_64"), pool: "arch: arm64"}, refused + "only for amd64"},
		"default on arm":     {folder{cluster: at("4.19.3-aarch64")}, refused + "only for arm64"},
		"no rolling update":  {folder{pool: "management: {replace: {strategy: RollingUpdate}}"}, refused + "needs rollingUpdate"},

		"config":         {folder{"", config, configMap("a", "config", kubelet("1")+"\n---\n")}, ""},
		"config hashed":  {folder{"", config, configMap("a-7f9k", "config", kubelet("1"))}, "warning reference-missing...hash"},
		"config key":     {folder{"", config, configMap("a", "a.yaml", kubelet("1"))}, "warning admission-refused...no key config"},
		"config kind":    {folder{"", config, configMap("a", "config", profile)}, refused + "does not take in config"},
		"config broken":  {folder{"", config, configMap("a", "config", "{")}, refused + "is not YAML"},
		"tuning missing": {folder{pool: tuning}, "warning reference-missing"},
		"tuning key":     {folder{"", tuning, configMap("a", "config", profile)}, refused + "no key tuning"},
		"two profiles": {folder{"", "tuningConfig: [{name: a}, {name: b}]", configMap("a", "tuning", profile) + configMap("b", "tuning", profile)},
			refused + "one PerformanceProfile"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, drive.Check(t, c.files(t)), c.want)
		})
	}
}

func TestUpgrades(t *testing.T) {
	for name, c := range map[string]struct {
		before, after folder
		want          string
	}{
		"one minor":       {folder{}, folder{cluster: at("4.20.1")}, ""},
		"two minors":      {folder{}, folder{cluster: at("4.21.1")}, "error version-skew...skips a minor"},
		"to 5.0":          {folder{at("4.22.1"), at("4.22.1"), ""}, folder{at("5.0.0"), at("4.22.1"), ""}, ""},
		"a pool may skip": {folder{pool: at("4.16.1")}, folder{}, ""},
		"plane skips":     {folder{}, folder{cluster: planeAt("4.21.0")}, "error version-skew...skips a minor"},
		"plane goes back": {folder{cluster: planeAt("4.19.9")}, folder{}, "error version-downgrade...4.19.9"},
		"rest catches up": {folder{cluster: planeAt("4.19.9")}, folder{cluster: at("4.19.9")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, drive.JSON(t, "check", drive.Changed(t, c.before.files(t), c.after.files(t)).Dir, "--base", "main"), c.want)
		})
	}
}

func TestACopiedFolderNeedsItsOwnIdentity(t *testing.T) {
	const conflict = "error object-conflict..."
	for spec, want := range map[string]string{
		"infraID: x":                     conflict + "infraID x | " + conflict + "infraID x",
		"dns: {baseDomain: example.com}": "",
		"dns: {baseDomain: Example.com, baseDomainPrefix: p}": conflict + "DNS name p.example.com | " + conflict + "DNS name",
	} {
		files := fixture.Hosted("a", "b")
		for _, name := range []string{"clusters/a/cluster.yaml", "clusters/b/cluster.yaml"} {
			files[name] = fixture.Merged(t, files[name], "spec: {"+spec+"}")
		}
		expect(t, drive.Check(t, files), want)
	}
}

func effectsOf(t *testing.T, before, after fixture.Files) string {
	var r report.Reviewed
	out := drive.Run(t, "diff", drive.Changed(t, before, after).Dir, "--base", "main", "-o", "json")
	fixture.Must(t, json.Unmarshal([]byte(out.Stdout), &r))
	var kinds []string
	for _, e := range r.Effects {
		kinds = append(kinds, string(e.Kind))
	}
	return strings.Join(kinds, " ")
}

func TestEffects(t *testing.T) {
	const tls, onDelete = "configuration: {apiServer: {tlsSecurityProfile: {type: Modern}}}", "management: {replace: {strategy: OnDelete}}, "
	key := func(name, text string) folder {
		return folder{"sshKey: {name: " + name + "}", "", sshKey(name, "id_rsa.pub", text)}
	}
	config := func(name, text string) folder {
		return folder{"", "config: [{name: " + name + "}]", configMap(name, "config", text)}
	}
	tuned := func(text string) folder {
		return folder{"", "tuningConfig: [{name: a}]", configMap("a", "tuning", text)}
	}
	aws := func(fields string) folder { return folder{pool: "platform: {type: AWS, aws: {" + fields + "}}"} }
	for name, c := range map[string]struct {
		before, after folder
		want          string
	}{
		"SSH key":          {key("a", "x"), key("a", "y"), "replace"},
		"SSH key renamed":  {key("a", "x"), key("b", "x"), ""},
		"config":           {config("a", kubelet("1")), config("a", kubelet("2")), "replace"},
		"config renamed":   {config("a", kubelet("1")), config("b", kubelet("1")+" # why"), ""},
		"profile":          {tuned("{kind: PerformanceProfile, spec: 1}"), tuned("{kind: PerformanceProfile, spec: 2}"), "replace"},
		"kernel arguments": {tuned("{kind: Tuned, spec: '[bootloader] a'}"), tuned("{kind: Tuned, spec: '[bootloader] b'}"), "replace"},
		"sysctl":           {tuned("{kind: Tuned, spec: '[sysctl] a'}"), tuned("{kind: Tuned, spec: '[sysctl] b'}"), "unknown"},
		"tags":             {aws("instanceType: a"), aws("instanceType: a, resourceTags: [{key: a, value: b}]"), ""},
		"instance type":    {aws("instanceType: a"), aws("instanceType: b"), "replace"},
		"on delete":        {folder{pool: onDelete + at("4.19.1")}, folder{pool: onDelete + at("4.19.3")}, "upgrade new-machines"},
		"another registry": {folder{}, folder{pool: at("4.19.3-multi")}, "upgrade"},
		"proxy":            {folder{}, folder{cluster: "configuration: {proxy: {httpProxy: 'http://example.com'}}"}, "replace"},
		"TLS before 4.23":  {folder{}, folder{cluster: tls}, "unknown"},
		"TLS":              {folder{at("5.0.1"), at("5.0.1"), ""}, folder{at("5.0.1") + ", " + tls, at("5.0.1"), ""}, "replace unknown"},
		"default stream":   {folder{}, folder{pool: "osImageStream: {name: rhel-9}"}, ""},
		"control plane":    {folder{}, folder{cluster: planeAt("4.19.9")}, "upgrade"},
		"drain timeout":    {folder{}, folder{pool: "nodeDrainTimeout: 1m"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fixture.Same(t, "the effects", c.want, effectsOf(t, c.before.files(t), c.after.files(t)))
		})
	}
}

func TestAnObjectInAHubFolderRollsItsUsers(t *testing.T) {
	cluster := folder{cluster: "sshKey: {name: a}", pool: "config: [{name: a}]"}.files(t).With(fixture.Config("hub: [hub/*]"))
	with := func(key, pods string) fixture.Files {
		return cluster.With(fixture.Folder("hub/shared", sshKey("a", "id_rsa.pub", key)+configMap("a", "config", kubelet(pods))))
	}
	fixture.Same(t, "the effects of the key", "replace", effectsOf(t, with("x", "1"), with("y", "1")))
	fixture.Same(t, "the effects of the config", "replace", effectsOf(t, with("x", "1"), with("x", "2")))
}

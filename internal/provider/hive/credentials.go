package hive

import (
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive/credentials"
)

// CredentialsOf returns all that sets the credentials mode of an install.
func CredentialsOf(in *Install) credentials.Inputs {
	var inputs credentials.Inputs
	if in.Config != nil {
		inputs.Config = setting(in.Config["credentialsMode"], in.InConfig("credentialsMode"))
		inputs.PlatformDefault = credentials.PlatformOf(in.Config).Default
	}
	annotations := []string{"metadata", "annotations"}
	if in.Cluster.Kind() == ClusterPool {
		annotations = []string{"spec", "annotations"} // those that its clusters get
	}
	if value, set := in.Cluster.Map(annotations...)[credentials.OverrideAnnotation]; set {
		inputs.Override = setting(value, in.InCluster(append(annotations, credentials.OverrideAnnotation)...))
	}
	for key, o := range in.ManifestObjects() {
		switch {
		case o.ID() == object.ID{Kind: object.Kind{Group: "operator.openshift.io", Name: "CloudCredential"}, Name: "cluster"}:
			inputs.Manifest = setting(o.Get("spec", "credentialsMode"), in.InManifest(key, "spec", "credentialsMode"))
		case o.ID() == legacyID():
			// Without the key it is false, but still in use.
			inputs.Legacy = credentials.Setting{Set: true, Value: "false", At: in.InManifest(key, "data", "disabled")}
			if value, set := o.Map("data")["disabled"]; set {
				inputs.Legacy = setting(value, inputs.Legacy.At)
			}
		}
	}
	return inputs
}

func legacyID() object.ID {
	return object.ID{Kind: object.ConfigMap, Namespace: "openshift-cloud-credential-operator", Name: "cloud-credential-operator-config"}
}

// setting makes a value that is not a string into one that is valid nowhere.
func setting(value any, at object.Reference) credentials.Setting {
	text, isText := value.(string)
	if !isText && value != nil {
		text = "(not a string)"
	}
	return credentials.Setting{Set: true, Value: text, At: at}
}

package check

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/text/english"
)

// validate checks the objects against their schemas, and notes the kinds that have none.
func (c *Checker) validate(f *fleet.Folder) error {
	for _, o := range f.Objects {
		validator, err := c.schemas.For(o, f.Objects)
		if err != nil {
			return err
		}
		if validator != nil {
			f.Report(validator.Create(o)...)
		} else if kind := o.Kind().String(); !slices.Contains(f.After.Unchecked, kind) {
			f.After.Unchecked = append(f.After.Unchecked, kind)
		}
	}
	return nil
}

// plaintext applies to every folder: a credential is in Git whether or not it goes to the hub.
func plaintext(objects object.Set) []finding.Finding {
	var findings []finding.Finding
	for _, o := range objects {
		for _, exposed := range secret.Exposed(o) {
			findings = append(findings, finding.New(finding.SecretPlaintext, "%s holds %s in the clear", english.A(o.Kind().Name), exposed.What).
				On(o.ID(), exposed.Path...).WithHint("rotate it, and supply it through an ExternalSecret or SealedSecret"))
		}
	}
	return findings
}

// redact is the last line of defence: a schema's own message, say, may quote any value.
func redact(f *fleet.Folder) { secret.Redact(f.Objects, f.AllFindings()) }

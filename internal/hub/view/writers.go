package view

import (
	"slices"
	"strings"
)

// Written is the part of a Cluster API view that tells who has written the object, and through which version.
type Written struct {
	Managed struct {
		Fields []struct {
			Manager    string `json:"manager"`
			APIVersion string `json:"apiVersion"`
		} `json:"managedFields"`
	} `json:"metadata"`
}

// OldWriters returns the field managers that own fields at v1beta1.
func (w Written) OldWriters() (managers []string) {
	for _, entry := range w.Managed.Fields {
		if strings.HasSuffix(entry.APIVersion, "/v1beta1") && !slices.Contains(managers, entry.Manager) {
			managers = append(managers, entry.Manager)
		}
	}
	return managers
}

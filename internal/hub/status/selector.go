package status

import (
	"fmt"

	"k8s.io/apimachinery/pkg/labels"
)

// ParseSelector parses a label selector. Its error says how to write one, which the parser's own does not.
func ParseSelector(text string) (labels.Selector, error) {
	selector, err := labels.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a label selector: write tier=prod, tier!=dev, ring in (0,1), gpu or !gpu, "+
			"with commas between several", text)
	}
	return selector, nil
}

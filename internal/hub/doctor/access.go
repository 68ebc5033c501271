package doctor

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"
	authorization "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/internal/hub/install"
)

// denied returns the permissions that a ServiceAccount lacks.
func (d *doctor) denied(ctx context.Context, namespace, account string, needed []install.Permission) ([]install.Permission, error) {
	allowed := make([]bool, len(needed))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i, p := range needed {
		group.Go(func() error {
			review := &authorization.SubjectAccessReview{Spec: authorization.SubjectAccessReviewSpec{
				User:               "system:serviceaccount:" + namespace + ":" + account,
				Groups:             []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace, "system:authenticated"},
				ResourceAttributes: new(authorization.ResourceAttributes(p)),
			}}
			review, err := d.kube.AuthorizationV1().SubjectAccessReviews().Create(ctx, review, metav1.CreateOptions{})
			allowed[i] = err == nil && review.Status.Allowed
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var missing []install.Permission
	for i, p := range needed {
		if !allowed[i] {
			missing = append(missing, p)
		}
	}
	return missing, nil
}

// describePermissions lists each resource once, with its verbs.
func describePermissions(permissions []install.Permission) string {
	var resources []string
	verbs := map[string][]string{}
	for _, p := range permissions {
		_, resource, _ := strings.Cut(p.String(), " ")
		if p.Namespace != "" {
			resource += " in " + p.Namespace
		}
		if verbs[resource] == nil {
			resources = append(resources, resource)
		}
		verbs[resource] = append(verbs[resource], p.Verb)
	}
	for i, resource := range resources {
		resources[i] = strings.Join(verbs[resource], ", ") + " " + resource
	}
	return strings.Join(resources, "; ")
}

package hub

import (
	"os"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/fixture"
)

// Read returns the hub's state of an object, or nil.
func (h *Hub) Read(t testing.TB, o object.Object) object.Object {
	t.Helper()
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(o.APIVersion())
	u.SetKind(o.Kind().Name)
	if err := h.Client.Get(t.Context(), client.ObjectKey{Namespace: o.Namespace(), Name: o.Name()}, u); err != nil {
		fixture.Must(t, client.IgnoreNotFound(err))
		return nil
	}
	return u.Object
}

// Health runs the shipped health check on an object, with the interpreter that Argo CD uses and none of its libraries but the base.
func Health(t testing.TB, o object.Object) (status, message string) {
	t.Helper()
	text, err := os.ReadFile(fixture.Root(t, "kustomize/argocd/health/argocd-cm.yaml"))
	fixture.Must(t, err)
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, map[string]any(o)))
	fixture.Must(t, state.DoString(object.Parse(text).String("data", "resource.customizations.health.slipway.dev_"+o.Kind().Name)))
	return state.GetField(state.Get(-1), "status").String(), lua.LVAsString(state.GetField(state.Get(-1), "message"))
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			table.RawSetString(key, toLua(state, item))
		}
	case []any:
		for _, item := range v {
			table.Append(toLua(state, item))
		}
	case string:
		return lua.LString(v)
	case bool:
		return lua.LBool(v)
	case int64:
		return lua.LNumber(v)
	default:
		return lua.LNil
	}
	return table
}

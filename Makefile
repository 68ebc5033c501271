# Needs Go, make and git. The other tools are built on first use into bin/tools, at the versions pinned under tools/.
# `make lint` also needs Biome and ShellCheck, or micromamba to fetch them.

TOOLS := $(CURDIR)/bin/tools
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
# One setting for the binary and the tests, so that they share a build cache. Only the race detector needs a C compiler.
export CGO_ENABLED := 0
RACE = $(shell command -v $$(go env CC))
KUBEBUILDER_ASSETS ?= $(TOOLS)/kube
BIOME := 2.4.10
SHELLCHECK := 0.11.0
# The release that a first publish must keep up with.
EARLIER := 5ec3d4f
PLATFORMS ?= linux/amd64 linux/arm64
DIST_PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
NATIVE := $(shell go env GOHOSTOS)/$(shell go env GOHOSTARCH)
# The project has no registry of its own, so the default is a name that only a node with the image loaded knows.
IMAGE ?= $(or $(PUSH),localhost/slipway:$(VERSION))
SOURCE_DATE_EPOCH ?= $(shell git log -1 --no-show-signature --format=%ct 2>/dev/null || echo 0)
# Empty, a release build shares the ordinary build cache, but its bytes depend on where it was made.
TRIMPATH ?= -trimpath
programs = $(foreach platform,$(1),$(platform)=bin/$(platform)/slipway)
# An existing cluster is used only if it is named, and never by KUBECONFIG.
IN_HUB = $(if $(E2E_KUBECONFIG),,$(CURDIR)/hack/e2e/hub.sh)
E2E_NEEDS = $(if $(E2E_KUBECONFIG),build,hub-parts) bin/e2e.test
# The controller, the watches and the parallel render run under the race detector, and only there.
RACE_PACKAGES := $(if $(RACE),./test/controller ./test/status ./internal/hub/watch ./tasks/kustomize)
# These take longest, so they start first.
SLOW_PACKAGES := ./test/capi ./test/migration ./test/doctor ./test/ui ./controller/internal/health/states ./test/release ./test/cli
# A package that has only benchmarks is not worth linking.
TEST_PACKAGES = $(filter-out %/test/bench/controller,$(shell go list -e $(SLOW_PACKAGES) ./...))
# All the tests of these skip under -short, so `make quick` does not link them.
NEVER_QUICK := $(addprefix %/test/,capi controller doctor hub limits migration release ui)
# Since many mostly wait, more packages run at once than there are cores.
TEST_JOBS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)
# Vet would read every dependency once more, for a part of what lint checks.
# Collecting garbage less often saves CPU time in the linker, the tests and the servers that they start.
GO_TEST := GOGC=400 GOMEMLIMIT=1500MiB go test -vet=off -timeout 25m

.DEFAULT_GOAL := build
.DELETE_ON_ERROR:
.PHONY: always build image dist demo quick test test-plain test-race test-tools fuzz e2e hub bench-hub bin/e2e.test lint lint-scripts generate check-generated bench bench-publish bench-controller bench-ui clean help

build: ## Build bin/slipway
	go build -ldflags "-X main.version=$(VERSION)" -o bin/slipway ./cmd/slipway

image: bin/tools/image $(PLATFORMS:%=bin/%/slipway) ## Build bin/slipway-image.tar for PLATFORMS, or push the image with PUSH=registry/repo:tag
	bin/tools/image $(if $(PUSH),-push -name $(PUSH),-output bin/slipway-image.tar -name $(IMAGE)) $(call programs,$(PLATFORMS))

dist: $(DIST_PLATFORMS:%=bin/%/slipway) bin/$(NATIVE)/slipway ## Pack a release into dist/: archives for DIST_PLATFORMS, install.yaml for IMAGE, checksums
	rm -rf dist
	go run ./hack/dist -version $(VERSION) -date $(SOURCE_DATE_EPOCH) -image $(IMAGE) -native bin/$(NATIVE)/slipway \
	  $(call programs,$(DIST_PLATFORMS))

demo: build ## Show a mistake caught, a teardown refused, a diff and a canary, on a copy of the example fleet
	@hack/demo.sh

quick test-plain test-race: export KUSTOMIZE = $(TOOLS)/kustomize
test-plain test-race: export KUBEBUILDER_ASSETS := $(KUBEBUILDER_ASSETS)

quick: bin/tools/kustomize bin/tools/helm ## Run the tests that need no API server, browser or release build, except the stress tests
	@$(GO_TEST) -short $(filter-out $(NEVER_QUICK),$(TEST_PACKAGES))

test: test-tools ## Run all the tests
	@log=$$(mktemp); \
	SLIPWAY_SKIP_LOG=$$log $(MAKE) --no-print-directory --keep-going test-plain test-race; status=$$?; \
	if [ -s $$log ]; then \
	  echo "These tests were skipped because SLIPWAY_CORPUS is not set:"; sort -u $$log | sed 's/^/  /'; \
	  echo "To run them: make test SLIPWAY_CORPUS=DIR, where DIR is the absolute path of the corpus (see docs/architecture.md)."; \
	fi; \
	rm $$log; exit $$status

test-plain: test-tools
	@$(GO_TEST) -p $(TEST_JOBS) $(filter-out $(if $(RACE),$(shell go list -e $(RACE_PACKAGES))),$(TEST_PACKAGES))

test-race: test-tools
	$(if $(RACE),CGO_ENABLED=1 $(GO_TEST) -race -parallel 16 $(RACE_PACKAGES),@echo "The race detector is not used: it needs a C compiler.")

test-tools: bin/tools/kustomize bin/tools/helm bin/tools/cluster-api $(if $(CHROMIUM),,bin/tools/chromium) | $(KUBEBUILDER_ASSETS)

fuzz: ## Run every fuzz target, for a minute or for FUZZTIME each
	git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do go test ./$${file%/*} -run '^$$' -fuzz "^$$name$$" -fuzztime $(or $(FUZZTIME),1m) -fuzzminimizetime 5s || exit; done

e2e: $(E2E_NEEDS) ## Test on a real node with Tekton and Gitea, as root; see test/e2e/README.md
	$(IN_HUB) bin/e2e.test -test.v -test.timeout 30m $(if $(TESTS),-test.run '$(TESTS)')

hub: hub-parts ## Start that node, and keep it up for a shell, or for the command in RUN
	hack/e2e/hub.sh $(or $(RUN),bash)

# golangci-lint caches findings with their absolute paths, and reports them for any checkout with the same source.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache
lint: lint-scripts bin/tools/golangci-lint ## Run go vet, golangci-lint, Biome and ShellCheck
	go vet -tags e2e ./...
	bin/tools/golangci-lint run --build-tags e2e ./...

lint-scripts: bin/tools/biome-$(BIOME) bin/tools/shellcheck-$(SHELLCHECK) ## Lint only the page's JavaScript and the shell scripts
	bin/tools/biome-$(BIOME) lint --error-on-warnings internal/cli/ui/page
	bin/tools/shellcheck-$(SHELLCHECK) --external-sources .ci/run $$(git ls-files '*.sh')

generate: bin/tools/controller-gen ## Write the generated files: deep copies, CRDs, JSON Schemas, documentation
	bin/tools/controller-gen object crd paths=./apis/... output:crd:dir=kustomize/crds
	go generate ./...

check-generated: ## Fail unless the generated files and every go.mod are current
	hack/check-generated.sh

bench: ## Measure publishing, the controller and the page, for some minutes; with BENCH=FLAGS (see -help) only publishing
	$(MAKE) --no-print-directory --keep-going --jobs=1 bench-publish $(if $(BENCH),,bench-controller bench-ui)

bench-publish: build bin/tools/kustomize bin/tools/slipway-$(EARLIER)
	go run ./test/bench -earlier bin/tools/slipway-$(EARLIER) $(BENCH)

bench-controller: export KUBEBUILDER_ASSETS := $(KUBEBUILDER_ASSETS)
bench-controller: build | $(KUBEBUILDER_ASSETS) ## Measure only the controller, on a hub of 3,500 clusters or of CLUSTERS
	go test -vet=off ./test/bench/controller -v -run '^$$' -bench . -benchtime 1x -timeout 30m $(if $(CLUSTERS),-clusters $(CLUSTERS))

bench-ui: export KUBEBUILDER_ASSETS := $(KUBEBUILDER_ASSETS)
bench-ui: $(if $(CHROMIUM),,bin/tools/chromium) | $(KUBEBUILDER_ASSETS) ## Measure only the page of slipway ui, likewise; SCREENSHOTS=DIR saves a picture
	go test -vet=off ./test/ui -run '^$$' -bench . -benchtime 1x $(if $(CLUSTERS),-clusters $(CLUSTERS)) $(if $(SCREENSHOTS),-screenshots $(abspath $(SCREENSHOTS)))

bench-hub: $(E2E_NEEDS) ## Measure from git push to rendered branch on that node, against a PipelineRun that does nothing
	$(IN_HUB) bin/e2e.test -test.v -test.run '^$$' -test.bench PushToRendered -test.benchtime 7x

clean: ## Remove what was built, the tools and the demo too
	rm -rf bin dist

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

# The program of a release, for OS/ARCH. The go command knows whether it is current.
bin/%/slipway: always
	GOOS=$(*D) GOARCH=$(*F) go build $(TRIMPATH) -buildvcs=false -ldflags "-s -w -X main.version=$(VERSION)" -o $@ ./cmd/slipway

bin/e2e.test:
	go test -tags e2e -c -o $@ ./test/e2e

bin/tools/image: $(filter-out %_test.go,$(wildcard hack/image/*.go hack/internal/archive/*.go))
	go build -o $@ ./hack/image

# It needs the commit, which a shallow clone lacks.
bin/tools/slipway-$(EARLIER):
	rm -rf $@.src && mkdir -p $@.src
	git archive --output=$@.src/source.tar $(EARLIER) && tar -xf $@.src/source.tar -C $@.src
	go -C $@.src build -buildvcs=false -ldflags "-X main.version=$(EARLIER)" -o $(CURDIR)/$@ ./cmd/slipway
	rm -rf $@.src

bin/tools/kustomize: tools/go.mod
	hack/tool.sh $@ tools sigs.k8s.io/kustomize/kustomize/v5 kustomize

# Its module has the Kubernetes versions of the main one, so that they share a build cache.
bin/tools/cluster-api: tools/capi/go.mod
	hack/tool.sh $@ tools/capi sigs.k8s.io/cluster-api/core

bin/tools/helm:
	hack/helm.sh $@

bin/tools/chromium:
	hack/chromium.sh $@

$(TOOLS)/kube:
	hack/kube.sh bin/tools/kube

bin/tools/controller-gen: tools/go.mod
	hack/tool.sh $@ tools sigs.k8s.io/controller-tools/cmd/controller-gen

bin/tools/golangci-lint: tools/lint/go.mod
	hack/tool.sh $@ tools/lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint golangci-lint

bin/tools/biome-$(BIOME) bin/tools/shellcheck-$(SHELLCHECK):
	hack/linter.sh $@

bin/tools/setup-envtest: tools/envtest/go.mod
	hack/tool.sh $@ tools/envtest sigs.k8s.io/controller-runtime/tools/setup-envtest

include hack/e2e/hub.mk

# The programs that the demo and the live tests need are installed here, outside the work tree.
USER_CACHE := $(if $(filter Darwin,$(shell uname)),$(HOME)/Library/Caches,$(or $(XDG_CACHE_HOME),$(HOME)/.cache))
export TRESTLE_TOOLS ?= $(USER_CACHE)/trestle-tools
export CGO_ENABLED := 0

# The live tests are those in files with the build tag "live". Naming them keeps the others from running twice.
TEST_FILES = {{$$dir := .Dir}}{{range .TestGoFiles}}{{$$dir}}/{{.}} {{end}}{{range .XTestGoFiles}}{{$$dir}}/{{.}} {{end}}
LIVE_FILES = $(shell grep -l '^//go:build live' $$(go list -tags live -f '$(TEST_FILES)' ./...))
LIVE_TESTS = $(shell awk -F '[ \050]' '/^func Test/ {print $$2}' $(LIVE_FILES) | paste -s -d '|' -)

.PHONY: bench build cross test test-live test-race soak soak-cross soak-stacks lint demo

# docs/installing.md describes TRESTLE_DOWNLOAD_URL. The shell expands it, because make would expand a ${VERSION} in it.
LDFLAGS_WITH_URL = -s -w -X github.com/trestle-dev/trestle/internal/version.DownloadURL=$$TRESTLE_DOWNLOAD_URL

# gRPC's tracing page uses templates, which call methods by name. The linker would then keep every exported method.
PLUGIN_TAGS := grpcnotrace

build:
	go build -ldflags "$(LDFLAGS_WITH_URL)" -o bin/ ./cmd/trestle
	go build -tags $(PLUGIN_TAGS) -ldflags "$(LDFLAGS_WITH_URL)" -o bin/ ./cmd/pulumi-resource-trestle
	go build -tags $(PLUGIN_TAGS) -ldflags '-s -w' -o bin/pulumi-resource-aws ./providers/aws
	ln -f bin/pulumi-resource-trestle bin/pulumi-resource-terraform-provider

# The example stands for an author's provider.
cross:
	for os in linux darwin windows; do for arch in amd64 arm64; do \
		exe=$$(GOOS=$$os go env GOEXE); \
		GOOS=$$os GOARCH=$$arch go build -tags $(PLUGIN_TAGS) -ldflags '-s -w' -o bin/cross/$$os-$$arch/ ./cmd/... ./providers/aws ./examples/random || exit; \
		mv bin/cross/$$os-$$arch/aws$$exe bin/cross/$$os-$$arch/pulumi-resource-aws$$exe || exit; \
	done; done

test:
	go test ./...

test-live: build
	tools/install pulumi incumbent released env env-old postgres servers node openstack aws-go
	@TRESTLE_BIN='$(CURDIR)/bin' go test -tags live -count 1 -timeout 40m -run '^($(LIVE_TESTS))$$' $(sort $(dir $(LIVE_FILES)))

# The race detector needs cgo, and so a C compiler.
test-race:
	CGO_ENABLED=1 go build -race -o bin/race/ ./cmd/pulumi-resource-trestle
	TRESTLE_BIN='$(CURDIR)/bin/race' go test -count 1 -run '^TestManyInFlight$$' ./test/cases
	CGO_ENABLED=1 go test -race -count 1 -run '^TestManyInFlightOnALinkedProvider$$' .

CASES ?= 2000
HISTORIES ?= 10000
SEED ?= 0
soak: soak-stacks soak-cross

soak-stacks:
	go test -v -count 1 -timeout 0 -run '^TestGeneratedHistories$$' ./test/sim -histories $(HISTORIES) -seed $(SEED)

soak-cross:
	tools/install env
	go test -tags live -count 1 -timeout 0 -run '^TestGeneratedCasesMatchOpenTofu$$' ./test/cross -cases $(CASES) -seed $(SEED)

# Each checkout has a cache of its own. A shared one gives findings under the paths of another checkout, which the
# exclusions in .golangci.yml do not match.
lint: export GOLANGCI_LINT_CACHE := $(USER_CACHE)/golangci-lint$(CURDIR)
lint:
	tools/install env
	go vet -tags live ./...
	'$(TRESTLE_TOOLS)/env/bin/golangci-lint' run

demo: build
	command -v pulumi >/dev/null || tools/install pulumi
	go build -o bin/ ./examples/demo/terraform-provider-notes
	PATH='$(CURDIR)/bin':"$$PATH":'$(TRESTLE_TOOLS)/bin' examples/demo/run

BENCH ?= .
bench: build
	tools/install pulumi incumbent env node
	@TRESTLE_BIN='$(CURDIR)/bin' go test -tags live -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 0 ./test/bench

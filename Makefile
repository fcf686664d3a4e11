# CI treats warnings as errors. Elsewhere, a newer compiler's new warning should not stop a user's build.
export SPROCKET_SWIFT_FLAGS := $(if $(CI),-Xswiftc -warnings-as-errors)
BUILD := $(or $(SWIFTPM_BUILD_DIR),.build)
# As in a package, so that the tests run what a board would.
RELEASE := swift build $(SPROCKET_SWIFT_FLAGS) -c release --static-swift-stdlib
PYTEST := /usr/bin/python3 -m pytest -q -rfEs -p no:cacheprovider
HARNESS := PYTHONPATH=Tests/Support /usr/bin/python3 -B Sources/Benchmarks/Harness

PREFIX ?= /usr/local
# Not every shell expands the tilde of PREFIX=~/.local.
ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
SHARE = $(ROOT)/share

.PHONY: demo test test-page test-modbus test-home-assistant test-explore test-docs test-new api-check test-debian13 test-arm64 test-pi lab lab-systems lab-long long budgets bench count bench-greenhouse bench-lab soak races fuzz lint install boards format clean

demo: ## Run `greenhouse` in the panel, or with no terminal, play a script.
	@scripts/install-packages build
	swift build $(SPROCKET_SWIFT_FLAGS) --product greenhouse
	@scripts/demo $(BUILD)/debug/greenhouse

test: ## Run the unit tests, and the release builds as real processes.
	@scripts/install-packages build test
	swift test $(SPROCKET_SWIFT_FLAGS) --skip PlantedBugTests
	$(RELEASE)
	$(PYTEST) Tests/Process --ignore Tests/Process/Page --ignore Tests/Process/Modbus --ignore Tests/Process/HomeAssistant

test-page: ## Drive the monitor's page in headless Chromium.
	@scripts/install-packages build test page
	$(RELEASE)
	$(PYTEST) Tests/Process/Page

test-modbus: ## Have pymodbus judge the Modbus client, and mbpoll the simulated unit.
	@scripts/install-packages build test modbus
	$(RELEASE)
	$(PYTEST) Tests/Process/Modbus

test-home-assistant: ## Have the real Home Assistant judge discovery. It needs micromamba, and installs 1 GB.
	@scripts/install-packages build test
	$(RELEASE)
	$(PYTEST) Tests/Process/HomeAssistant

test-explore: ## Have `explore` find ten planted bugs, and nothing wrong with the examples.
	@scripts/install-packages build test
	swift test $(SPROCKET_SWIFT_FLAGS) --filter PlantedBugTests

test-docs: ## Compile the manual's Swift, follow its links, and build its driver as a package of its own.
	@scripts/install-packages build test
	swift build $(SPROCKET_SWIFT_FLAGS) --build-tests
	$(PYTEST) Tests/Docs

test-new: ## Build, test and package what `sprocket new` makes, from an installed tool and from a git URL.
	@scripts/install-packages build test
	$(PYTEST) Tests/NewPackage

api-check: ## Compare the libraries' public interface with that of a commit: make api-check BASE=v1
	@scripts/install-packages build test
	scripts/api-check "$(BASE)"

test-debian13: ## Run `make test` with Debian 13's Swift 6.0 and libgpiod 2.
	@scripts/install-packages debian13
	scripts/debian13 $(MAKE) test

test-arm64: ## Make a package for an arm64 board, and run its program under emulation.
	@scripts/install-packages build test debian13
	$(RELEASE) --product sprocket
	$(PYTEST) Tests/Cross

test-pi: ## Run arm64 packages on an emulated Raspberry Pi 3 and 4.
	@scripts/install-packages build test bench debian13 lab
	$(RELEASE) --product sprocket
	scripts/lab/pi.sh
	$(PYTEST) Tests/Pi

lab: ## Run the tests that need a real kernel, in Debian 12 and Debian 13 guests.
	@scripts/install-packages build test bench debian13 lab
	$(RELEASE)
	scripts/lab/run

lab-systems: ## Build what the lab needs and no change to the code affects: its kernel, and each guest's Debian.
	@scripts/install-packages debian13 lab
	scripts/lab/kernel.sh
	scripts/lab/root.sh bookworm
	scripts/lab/root.sh trixie

long: fuzz races test-explore test-home-assistant test-new test-arm64 test-pi lab-long ## Run the checks that are too slow for CI.

lab-long: ## Run the tests of the lab that are marked `long`.
	@scripts/install-packages build test bench debian13 lab
	$(RELEASE)
	LAB_LONG=1 scripts/lab/run

budgets: ## Check the counts of instructions, allocations and system calls.
	@scripts/install-packages build test bench
	$(RELEASE)
	$(PYTEST) Tests/Budgets

bench: ## Measure Sprocket beside C, libuv and Python, and print one table.
	@scripts/install-packages build bench
	$(RELEASE)
	$(HARNESS)/bench.py $(if $(ONLY),--only $(ONLY))

count: ## Take single counts, with the functions that they are spent in: make count OF='line outputs'
	@scripts/install-packages build bench
	$(RELEASE)
	$(HARNESS)/count.py --profile $(or $(OF),line)

bench-greenhouse: ## Measure `greenhouse`: its lines, a simulated week, and its memory, processor time and wakes.
	@scripts/install-packages build bench
	$(RELEASE)
	$(HARNESS)/greenhouse.py

bench-lab: ## Measure edges against C, on an emulated machine.
	@scripts/install-packages build test bench debian13 lab
	LAB_SUITES=$${LAB_SUITES:-bookworm} scripts/lab/run -s Tests/Lab/measure_edges.py

soak: ## Check for leaks while a port, a bus, a Modbus unit and a broker come and go, ROUNDS (50) times.
	@scripts/install-packages build bench
	$(RELEASE)
	$(HARNESS)/soak.py $(if $(ROUNDS),--rounds $(ROUNDS))

races: ## Run the tests that use threads under Thread Sanitizer.
	@scripts/install-packages build
	TSAN_OPTIONS=halt_on_error=1 swift test --scratch-path .build/races --sanitize=thread --filter 'StoreTests|FeedbackTests|RecordingTests'

fuzz: ## Run libFuzzer, for FUZZ_SECONDS (20) on each target.
	@scripts/install-packages build
	scripts/fuzz

lint: ## Run the linters and the type checks.
	@scripts/install-packages build bench lint
	scripts/lint

install: ## Install the `sprocket` tool under PREFIX, with the sources that `sprocket new` depends on.
	@scripts/install-packages build
	$(RELEASE) --product sprocket
	install -D -m 755 $(BUILD)/release/sprocket "$(ROOT)/bin/sprocket"
	rm -rf "$(SHARE)/sprocket"
	mkdir -p "$(SHARE)"/sprocket "$(SHARE)"/bash-completion/completions "$(SHARE)"/zsh/site-functions \
	  "$(SHARE)"/fish/vendor_completions.d
	cp -R Package.swift LICENSE Sources CShims Tests scripts systemd "$(SHARE)/sprocket"
	$(BUILD)/release/sprocket completions bash >"$(SHARE)/bash-completion/completions/sprocket"
	$(BUILD)/release/sprocket completions zsh >"$(SHARE)/zsh/site-functions/_sprocket"
	$(BUILD)/release/sprocket completions fish >"$(SHARE)/fish/vendor_completions.d/sprocket.fish"

boards: ## Compile boards/ into the library.
	scripts/compile-boards

format:
	swift format --in-place --recursive --parallel Package.swift Sources Tests

clean:
	rm -rf .build

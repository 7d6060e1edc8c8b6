# Shortcuts over CMake. On Debian, each installs the packages that it lacks.
#
#   make              the optimized build/osmia and build/osmia-fields
#   make PROFILE=     the same in half the time, without profile-guided optimization
#   make demo         compile an example, show the code and, if allowed, run it in the kernel
#   make test         every test, with the compiler's internal checks on
#   make sanitize     the same under AddressSanitizer and UndefinedBehaviorSanitizer
#   make lint         clang-format, clang-tidy, flake8 and mypy
#   make install      into PREFIX (/usr/local)
#   make package      a .deb and a tarball, in build/

PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
PROFILE ?= build-profile/counts

BUILD_PACKAGES = g++ cmake ninja-build pkgconf libboost1.81-dev libfmt-dev libbpf-dev python3
TEST_PACKAGES = libgtest-dev libgmock-dev libelf-dev
LINT_PACKAGES = git clang-format-22 clang-tidy-22 flake8 mypy

NEED = packaging/need-packages
CONFIGURE = cmake -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
OPTIMIZED = -DCMAKE_BUILD_TYPE=Release -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON -DOSMIA_TESTS=OFF
CHECKED = -DCMAKE_BUILD_TYPE=None -DOSMIA_CHECKS=ON
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
CTEST = ctest -j $(JOBS) --output-on-failure --no-tests=error --timeout 600

.PHONY: all demo test test-tools sanitize lint install package clean configure configure-tests
.NOTPARALLEL:

all: configure
	cmake --build build -j $(JOBS) --target osmia osmia-fields

configure: $(PROFILE)
	@$(NEED) $(BUILD_PACKAGES)
	$(CONFIGURE) -B build $(OPTIMIZED) -DOSMIA_PROFILE_USE="$(abspath $(PROFILE))"

# An instrumented compiler is built and trained first. Objects made with an older profile must go.
build-profile/counts: $(shell find src include -type f) packaging/train
	@$(NEED) $(BUILD_PACKAGES)
	$(CONFIGURE) -B build-profile $(OPTIMIZED) -DOSMIA_PROFILE_GENERATE="$(abspath $@).new"
	cmake --build build-profile -j $(JOBS) --target osmia
	rm -rf $@ $@.new build/src/CMakeFiles/osmia*.dir
	packaging/train build-profile/osmia
	mv $@.new $@

configure-tests:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	$(CONFIGURE) -B build-test $(CHECKED) -DCMAKE_CXX_FLAGS="-O1 -D_GLIBCXX_ASSERTIONS"

# What conformance/run needs.
test-tools: all
	@$(NEED) $(TEST_PACKAGES)
	$(CONFIGURE) -B build -DOSMIA_TESTS=ON
	cmake --build build -j $(JOBS) --target osmia-run osmia-interpret

demo: all
	build/osmia -O2 -c examples/current_task.bpf.c -o build/current_task.bpf.o
	@echo; echo "The code of examples/current_task.bpf.c:"
	@build/osmia -O2 -S examples/current_task.bpf.c -o - | sed -n '/^describe_current_task:/,/exit/p'
	@echo
	@$(CC) examples/run_current_task.c -lbpf -o build/run_current_task
	@build/run_current_task build/current_task.bpf.o || [ $$? = 77 ]

test: configure-tests
	cmake --build build-test -j $(JOBS)
	$(CTEST) --test-dir build-test

sanitize:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	$(CONFIGURE) -B build-sanitize $(CHECKED) -DOSMIA_STATIC=OFF \
	  -DCMAKE_CXX_FLAGS="-Og -g1 $(SANITIZERS)" -DCMAKE_C_FLAGS="$(SANITIZERS)"
	cmake --build build-sanitize -j $(JOBS)
	$(CTEST) --test-dir build-sanitize

lint: configure-tests
	@$(NEED) $(LINT_PACKAGES)
	.ci/lint build-test $(JOBS)

install: configure
	cmake --build build -j $(JOBS)
	cmake --install build --strip --prefix "$(PREFIX)"

package: configure
	@$(NEED) dpkg-dev file
	cmake --build build -j $(JOBS) --target package

clean:
	rm -rf build build-profile build-test build-sanitize

# Shortcuts over CMake. On Debian, each installs the packages that it lacks.
#
#   make              the optimized build/osmia and build/osmia-fields
#   make PROFILE=     the same in half the time, without profile-guided optimization
#   make demo         compile an example, show the code and, if allowed, run it in the kernel
#   make test         every test, with the compiler's internal checks on
#   make sanitize     the same under AddressSanitizer and UndefinedBehaviorSanitizer
#   make races        the library's tests under ThreadSanitizer
#   make fuzz         fuzz each reader for FUZZ_SECONDS, under the same sanitizers
#   make lint         clang-format, clang-tidy, flake8 and mypy
#   make install      into PREFIX (/usr/local)
#   make package      a .deb and a tarball, in build/

PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
FUZZ_SECONDS ?= 900
PROFILE ?= build-profile/counts

BUILD_PACKAGES = g++ cmake ninja-build pkgconf libboost1.81-dev libfmt-dev libbpf-dev python3
TEST_PACKAGES = libgtest-dev libgmock-dev libelf-dev libz3-dev
SANITIZE_PACKAGES = clang-22 libclang-rt-22-dev llvm-22
LINT_PACKAGES = git clang-22 clang-format-22 clang-tidy-22 flake8 mypy

NEED = packaging/need-packages
CONFIGURE = cmake -G Ninja --log-level=WARNING -DOSMIA_PRECOMPILE=ON $(CMAKE_FLAGS)
OPTIMIZED = -DCMAKE_BUILD_TYPE=Release -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON -DOSMIA_TESTS=OFF
CHECKED = -DCMAKE_BUILD_TYPE=None -DOSMIA_CHECKS=ON
SANITIZERS = -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
CTEST = ctest -j $(JOBS) --output-on-failure --no-tests=error --timeout 600

.PHONY: all demo test test-tools sanitize races fuzz lint install package clean configure build-sanitize
.NOTPARALLEL:

all: configure
	cmake --build build -j $(JOBS) --target osmia osmia-fields

configure: $(PROFILE)
	@$(NEED) $(BUILD_PACKAGES)
	$(CONFIGURE) -B build $(OPTIMIZED) -DOSMIA_PROFILE_USE="$(abspath $(PROFILE))"

# An instrumented compiler is built and trained first. Objects made with an older profile must go.
build-profile/counts: $(shell find src include packaging/training -type f)
	@$(NEED) $(BUILD_PACKAGES)
	$(CONFIGURE) -B build-profile $(OPTIMIZED) -DOSMIA_PROFILE_GENERATE="$(abspath $@).new"
	cmake --build build-profile -j $(JOBS) --target osmia
	rm -rf $@ $@.new build/src/CMakeFiles/osmia*.dir
	packaging/training/train build-profile/osmia
	mv $@.new $@

# What conformance/run needs.
test-tools: all
	@$(NEED) $(TEST_PACKAGES)
	$(CONFIGURE) -B build -DOSMIA_TESTS=ON
	cmake --build build -j $(JOBS) --target osmia-run osmia-interpret bench_execute \
	  bench_fields bench_library

demo: all
	build/osmia -O2 -c examples/current_task.bpf.c -o build/current_task.bpf.o
	@echo; echo "The code of examples/current_task.bpf.c:"
	@build/osmia -O2 -S examples/current_task.bpf.c -o - | sed -n '/^describe_current_task:/,/exit/p'
	@echo
	@$(CC) examples/run_current_task.c -lbpf -o build/run_current_task
	@build/run_current_task build/current_task.bpf.o || [ $$? = 77 ]

test:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	$(CONFIGURE) -B build-test $(CHECKED) -DCMAKE_CXX_FLAGS="-O1 -D_GLIBCXX_ASSERTIONS"
	cmake --build build-test -j $(JOBS)
	$(CTEST) --test-dir build-test

# One build serves the sanitized tests and the fuzzer, which needs clang.
build-sanitize:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(SANITIZE_PACKAGES)
	CC=clang-22 CXX=clang++-22 $(CONFIGURE) -B $@ $(CHECKED) -DOSMIA_STATIC=OFF -DOSMIA_FUZZ=ON \
	  -DCMAKE_CXX_FLAGS="-O1 -g1 $(SANITIZERS)" -DCMAKE_C_FLAGS="$(SANITIZERS)"
	cmake --build $@ -j $(JOBS)

sanitize: build-sanitize
	$(CTEST) --test-dir build-sanitize

races:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(SANITIZE_PACKAGES)
	CC=clang-22 CXX=clang++-22 $(CONFIGURE) -B build-races $(CHECKED) -DOSMIA_STATIC=OFF \
	  -DCMAKE_CXX_FLAGS="-g1 -fsanitize=thread"
	cmake --build build-races -j $(JOBS) --target test_library
	OSMIA_CALLS=10000 build-races/test_library --gtest_filter='*Thread*'

fuzz: build-sanitize
	tests/fuzz/run build-sanitize $(FUZZ_SECONDS)

# Nothing is built or precompiled here, so each file must include what it uses.
lint:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)
	CC=clang-22 CXX=clang++-22 $(CONFIGURE) -B build-lint $(CHECKED) -DOSMIA_PRECOMPILE=OFF
	.ci/lint build-lint $(JOBS)

install: configure
	cmake --build build -j $(JOBS)
	cmake --install build --strip --prefix "$(PREFIX)"

package: configure
	@$(NEED) dpkg-dev file
	cmake --build build -j $(JOBS) --target package

clean:
	rm -rf build build-profile build-test build-sanitize build-races build-lint

// Builds that go through llc, and give no target, expect the host's macros.
// RUN[host]: -E -P -emit-llvm
// RUN[bpf]: -E -P -emit-llvm -target bpf
linux __linux__ bpf __bpf__
// CHECK[host]: linux 1 bpf __bpf__
// CHECK[bpf]: linux __linux__ bpf 1

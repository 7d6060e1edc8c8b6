// RUN: -O2 -c -fprofile-fields -Rpass=profile-fields -Rpass-missed=profile-fields
// expected-remark@* {{2 sites count field accesses; 1 were skipped}}
static long (*bpf_probe_read_kernel)(void*, unsigned, const void*) = (void*)113;
struct s { int a, b; } v;
int f(void* from) {
  bpf_probe_read_kernel(&v, v.a & 7, from);  // expected-remark {{the size of the copy is not a constant}}
  return v.b;
}

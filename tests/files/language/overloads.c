// RUN: --emit=lowered-ir
#define OVERLOAD __attribute__((overloadable))
struct flow;
OVERLOAD int pick(int);
OVERLOAD int pick(long);
OVERLOAD int pick(struct flow *, struct flow *);
OVERLOAD int pick(const char *);

int calls(struct flow *flow) {
  return pick((short)1) + pick(1L) + pick(flow, 0) + pick("text");
}
// CHECK: call{{.*}}@_Z4picki(
// CHECK: call{{.*}}@_Z4pickl(
// CHECK: call{{.*}}@_Z4pickP4flowS0_(
// CHECK: call{{.*}}@_Z4pickPKc(

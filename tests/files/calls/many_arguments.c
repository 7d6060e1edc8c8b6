// A static function takes its surplus from the caller's frame. A global one needs a newer kernel.
// RUN[plain]: -O2 --emit=ir -DSTATIC=static
// RUN[global]: -O2 --emit=ir -DSTATIC=
// RUN[extended]: -O2 -g0 -S -DSTATIC= -mextended-calls
STATIC __attribute__((noinline)) long seven(long a, long b, long c, long d, long e, long f, long g) {  // expected-error[global] {{make the function static, or use -mextended-calls}}
  return a * b + c * d + e * f + g;
}
// CHECK[plain]: function @seven(a: "long", b: "long", c: "long", d: "long", __arguments: "unsigned long *")
// CHECK[extended]: = *(u64 *)(r11 + 8)
// CHECK[extended]: = *(u64 *)(r11 + 16)

long use(long* p) { return seven(p[0], p[1], p[2], p[3], p[4], p[5], p[6]); }
// CHECK[extended]: *(u64 *)(r11 - 8) =
// CHECK[extended]: *(u64 *)(r11 - 16) =

// A function that other files may call has only the conventions that the kernel knows.
// RUN[plain]: --emit=lowered-ir
// RUN[extended]: --emit=lowered-ir -mextended-calls
struct pair { long first, second; };

struct pair make(long x) {  // expected-error[plain] {{'make' is not static, so it cannot return}}
  return (struct pair){x, x};
}
// CHECK[extended]: return.i64 %{{[0-9]+}}, %{{[0-9]+}}

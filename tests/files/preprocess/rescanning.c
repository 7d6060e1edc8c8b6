// RUN: -E -P
#define self self + 1
self
// CHECK: self + 1

#define ping pong
#define pong ping
ping pong
// CHECK-NEXT: ping pong

// A name that was met during its own expansion stays unexpanded, even as an argument.
#define id(x) x
id(id(self))
// CHECK-NEXT: self + 1

// The parenthesis may come from beyond the replacement.
#define again(a) a * next
#define next(a) again(a)
again(2)(9)
// CHECK-NEXT: 2 * 9 * next

#define open id(
open 5)
// CHECK-NEXT: 5

#define nothing
#define defer(m) m nothing
#define answer() 42
defer(answer)() id(defer(answer)())
// CHECK-NEXT: answer () 42

id id (
  spread over
  lines)
// CHECK-NEXT: id spread over lines

id(
#ifdef self
yes
#else
no
#endif
)
// CHECK-NEXT: yes

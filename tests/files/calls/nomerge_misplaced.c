// RUN: -fsyntax-only
int put(int);
typedef int (*callback)(int) __attribute__((nomerge));  // expected-error {{nomerge}}
struct holder { int (*member)(int) __attribute__((nomerge)); };  // expected-error {{nomerge}}
int number __attribute__((nomerge));  // expected-warning {{nomerge}}
int with_argument(int) __attribute__((nomerge(1)));  // expected-error {{takes no arguments}}

void statements(int x) {
  [[clang::nomerge]] x++;  // expected-warning {{no call expression}}
}

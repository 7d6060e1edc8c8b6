// RUN: -fsyntax-only -ferror-limit=0
#define RELOCATED __attribute__((preserve_access_index))
int number RELOCATED;               // expected-error {{only applies to structs and unions}}
typedef struct { int a; } name RELOCATED;  // expected-error {{only applies to structs and unions}}
enum RELOCATED kind { one };        // expected-error {{only applies to structs and unions}}
struct member { int a RELOCATED; };  // expected-error {{only applies to structs and unions}}
struct argument { int a; } __attribute__((preserve_access_index(1)));  // expected-error {{takes no arguments}}

#define NOMERGE __attribute__((nomerge))
NOMERGE void function(void);
NOMERGE void (*pointer)(void);
NOMERGE int not_callable;               // expected-warning {{not a function pointer}}
typedef void (*callback)(void) NOMERGE;  // expected-error {{only applies to functions, statements and variables}}
struct table { void (*call)(void) NOMERGE; };  // expected-error {{only applies to functions}}

int odd __attribute__((aligned(3)));   // expected-error {{not a power of 2}}
_Alignas(1) int weakened;              // expected-error {{less than}}
static int hidden __attribute__((weak));  // expected-error {{internal linkage}}
int invented __attribute__((shiny));   // expected-warning {{unknown attribute 'shiny'}}
int dangling(void) __attribute__((alias("absent")));  // expected-error {{must point to a defined}}

void statements(int x) {
  [[clang::nomerge]] function();
  [[clang::nomerge]] x++;  // expected-warning {{no call expression}}
  int local __attribute__((section("a")));     // expected-error {{only applies to functions and global variables}}
  int held __attribute__((cleanup(function)));  // expected-error {{must take one parameter}}
#pragma unroll  // expected-error {{loop to follow}}
  x++;
}

#pragma clang attribute pop  // expected-error {{no matching push}}

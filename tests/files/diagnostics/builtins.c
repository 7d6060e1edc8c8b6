// RUN: -fsyntax-only -ferror-limit=0
struct task { int pid; };
enum state { idle };
enum other { busy };

void check(struct task *task, const int *fixed, int x) {
  __builtin_preserve_field_info(x, 0);          // expected-error {{must be a member}}
  __builtin_preserve_field_info(task->pid, x);  // expected-error {{must be a constant from 0 to 5}}
  __builtin_preserve_type_info(*(int *)0, 0);   // expected-error {{needs a typedef, or a named struct}}
  __builtin_preserve_enum_value(*(enum state *)busy, 1);  // expected-error {{must have the form}}
  __builtin_expect(x);               // expected-error {{too few arguments}}
  __builtin_imagined(x);             // expected-error {{unknown or unsupported builtin}}
  __sync_fetch_and_add(task, 1);     // expected-error {{pointer to an integer or a pointer}}
  __sync_fetch_and_add(fixed, 1);    // expected-error {{non-const}}
  __c11_atomic_load(&x, 0);          // expected-error {{_Atomic}}
  __builtin_add_overflow(1, 2, x);   // expected-error {{pointer to a non-const integer}}

  asm("" : "r"(x));          // expected-error {{invalid output constraint 'r'}}
  asm("" : "=r"(x + 1));     // expected-error {{invalid lvalue}}
  asm("%1" : "=r"(x));       // expected-error {{invalid operand reference '%1'}}
  asm("%[y]" : [x] "=r"(x));  // expected-error {{invalid operand reference '%[y]'}}
  asm("" ::: "rax");         // expected-error {{unknown register name 'rax'}}
}

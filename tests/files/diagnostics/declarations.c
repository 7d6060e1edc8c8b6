// RUN: -fsyntax-only -ferror-limit=0
int twice = 1;
int twice = 2;  // expected-error {{redefinition of 'twice'}}
long twice;     // expected-error {{conflicting types for 'twice'}}
typedef int kind;
int kind;           // expected-error {{different kind of symbol}}
typedef long alias;
typedef char alias;  // expected-error {{typedef redefinition with different types}}
int exported(void);
static int exported(void);  // expected-error {{static declaration of 'exported' follows non-static}}
int promoted();
int promoted(char);  // expected-error {{conflicting types}}

struct never incomplete;       // expected-error {{incomplete type 'struct never'}}
struct never elements[2];      // expected-error {{array has incomplete element type}}
int negative[-1];              // expected-error {{negative size}}
int huge[1ULL << 62];          // expected-error {{array is too large}}
int functions[2](void);        // expected-error {{array of functions}}
int returns_array(void)[2];    // expected-error {{function cannot return type 'int[2]'}}
void named_void(void x);       // expected-error {{'void' must be the only parameter}}
void repeats(int a, int a);    // expected-error {{redefinition of 'a'}}
unsigned float mixed;          // expected-error {{invalid combination}}
static extern int both;        // expected-error {{previous storage class}}
inline int not_function;       // expected-error {{'inline' can only appear on functions}}
restrict int not_pointer;      // expected-error {{restrict requires a pointer}}
register int in_register;      // expected-error {{illegal storage class}}
u32 unknown;                   // expected-error {{unknown type name 'u32'}}
missing_type(void);            // expected-error {{type specifier missing}}
int size;
int variable[size];            // expected-error {{not allowed at file scope}}
_Static_assert(sizeof(int) == 2, "small int");  // expected-error {{static assertion failed: small int}}

void locals(int parameter) {
  int parameter;         // expected-error {{redefinition of 'parameter'}}
  int unsized[];         // expected-error {{needs an explicit size}}
  extern int linked = 1;  // expected-error {{cannot have an initializer}}
  void nothing;          // expected-error {{incomplete type 'void'}}
  __auto_type self = self;  // expected-error {{its own initializer}}
}

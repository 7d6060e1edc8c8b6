// RUN: -fsyntax-only -Wall
#define SAME(a, b) _Static_assert(__builtin_types_compatible_p(a, b), "")

int *(*(*table[2])(int))[3];
typedef int *three[3];
typedef three *maker(int);
SAME(typeof(table), maker *[2]);

void (*signal(int, void (*)(int)))(int);
typedef void (*handler)(int);
SAME(typeof(signal), handler(int, handler));

void adjusted(int a[const 3], int f(void), int (int), int grid[][4], int n, int rest[static n]);
SAME(typeof(adjusted), void(int *, int (*)(void), int (*)(int), int (*)[4], int, int *));

typedef int name;
int shadows(int name) { return name * 2; }
int not_a_name(int(name));
SAME(typeof(not_a_name), int(int (*)(int)));
void labels(void) { goto name; name:; }
struct name { name name; } name_holder;

long unsigned const int long static *const volatile mixed __attribute__((unused));
SAME(typeof(*mixed), unsigned long long);

extern int completed[];
int completed[5];
_Static_assert(sizeof completed == 20, "");

int unknown_parameters();
int unknown_parameters(long a) { return a; }
SAME(typeof(unknown_parameters), int(long));

int __attribute__((unused)) first, __attribute__((weak)) second, *__attribute__((aligned(16))) third;
_Static_assert(__alignof__(third) == 16, "");
void(__attribute__((noreturn)) * leave)(void);

typedef int __attribute__((mode(QI))) byte;
typedef unsigned word __attribute__((mode(word)));
SAME(byte, signed char);
SAME(word, unsigned long);

// RUN: -fsyntax-only
#define LAYOUT(type, size, alignment) _Static_assert(sizeof(type) == size && _Alignof(type) == alignment, "")
#define AT(type, member, offset) _Static_assert(__builtin_offsetof(type, member) == offset, "")

LAYOUT(long double, 8, 8);
LAYOUT(__int128, 16, 16);
LAYOUT(struct {}, 0, 1);
LAYOUT(struct { char c; } __attribute__((aligned)), 16, 16);
LAYOUT(struct { int n; long rest[]; }, 8, 8);
LAYOUT(struct { char a : 7; char b : 2; }, 2, 1);
LAYOUT(struct { char a; int : 0; char b; }, 5, 1);
LAYOUT(struct { char a; long : 3; }, 2, 1);
LAYOUT(struct { char a; int b : 31; } __attribute__((packed)), 5, 1);
LAYOUT(union { char a; int b : 9; } __attribute__((packed)), 2, 1);
LAYOUT(struct { char a; long b __attribute__((packed, aligned(2))); }, 10, 2);

typedef long loose __attribute__((aligned(4)));
LAYOUT(struct { int a; loose b; }, 12, 4);

#pragma pack(push, outer, 2)
struct two { char a; long b; int c : 31; };
#pragma pack(push, 1)
struct one { char a; long b __attribute__((aligned(8))); };
#pragma pack(pop, outer)
struct natural { char a; long b; };
AT(struct two, b, 2);
LAYOUT(struct two, 14, 2);
AT(struct one, b, 1);
AT(struct natural, b, 8);

struct nested { char a; union { short b; struct { char c; int d[3]; }; }; };
AT(struct nested, d[2], 16);

// A typedef that is declared again keeps its strictest alignment.
typedef long counter __attribute__((aligned(64)));
typedef long counter __attribute__((aligned(16)));
typedef long counter __attribute__((unused));
_Static_assert(_Alignof(counter) == 64, "");

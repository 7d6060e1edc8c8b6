// RUN: -E -P -std=gnu23
#define x X
#define e E
#define u8 U8
#define é accent
1e+x 1.x 0x1p-x 1+x ..x 1'0x u8"s" u8 "s" x$ \u00e9 x+++x
// CHECK: 1e+x 1.x 0x1p-x 1+X . .X 1'0x u8"s" U8 "s" x$ accent X+++X

// RUN: -E -P
spl\
iced 1\
2 +\
= "str\
ing" /\
* comment *\
/ end // comment \
continued
// CHECK: spliced 12 += "string" end
// CHECK-NOT: continued

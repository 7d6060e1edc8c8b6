// RUN[strict]: -E -P -std=c11
// RUN[gnu]: -E -P
a??(1??)
// CHECK[strict]: a[1]
// CHECK[gnu]: a??(1??)

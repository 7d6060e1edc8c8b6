// RUN[default]: -E -dM
// RUN[other]: -E -dM -target bpfeb -mcpu=v1 -Os -std=c99 -funsigned-char -DA -DB=2 -UA '-DF(x)=x'
// CHECK-NOT[other]: #define A
// CHECK[other]: #define B 2
// CHECK[other]: #define F(x) x
// CHECK[default]: #define __BPF_CPU_VERSION__ 3
// CHECK[other]: #define __BPF_CPU_VERSION__ 1
// CHECK[default]: #define __BPF_FEATURE_ALU32 1
// CHECK-NOT[other]: ALU32
// CHECK[default]: #define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
// CHECK[other]: #define __BYTE_ORDER__ __ORDER_BIG_ENDIAN__
// CHECK[other]: #define __CHAR_UNSIGNED__ 1
// CHECK[other]: #define __OPTIMIZE_SIZE__ 1
// CHECK[default]: #define __STDC_VERSION__ 201710L
// CHECK[other]: #define __STDC_VERSION__ 199901L
// CHECK: #define __UINT64_C(c) c##UL
// CHECK: #define __clang__ 1
// CHECK-NOT: linux

// RUN: -E -P
#embed "inputs/bytes.bin"
// CHECK: 65,66,255
#embed "inputs/bytes.bin" limit(1 + 1) prefix([) suffix(]) if_empty(empty)
// CHECK-NEXT: [65,66]
#embed "inputs/bytes.bin" __limit__(0) prefix([) if_empty(empty)
// CHECK-NEXT: empty
__has_embed("inputs/bytes.bin") __has_embed("inputs/bytes.bin" limit(0)) __has_embed("none")
// CHECK-NEXT: 1 2 0

// libbpf's macro reads a bit-field that moved to another unit and changed its width.
// core-target: -DTARGET
// test: call=unsigned_field args=0x0000123400000000 -> 0x23
// test: call=signed_field args=0x0000e00000000000 -> -2
#include <bpf/bpf_core_read.h>

#include "../run.h"

#ifdef TARGET
struct flags { u32 added; u32 low : 4, kind : 8; s32 delta : 4; } flags;
#else
struct flags { u8 kind : 3; s8 delta : 5; };

u64 word;

PROGRAM(unsigned_field) {
  word = args[0];
  asm volatile("" ::: "memory");
  return BPF_CORE_READ_BITFIELD((struct flags*)&word, kind);
}

PROGRAM(signed_field) {
  word = args[0];
  asm volatile("" ::: "memory");
  return BPF_CORE_READ_BITFIELD((struct flags*)&word, delta);
}
#endif

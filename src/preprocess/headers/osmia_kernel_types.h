/* Stands in for vmlinux.h under --vmlinux-btf, with the macros of the header that bpftool makes. */
#ifndef __VMLINUX_H__
#define __VMLINUX_H__

#ifndef BPF_NO_PRESERVE_ACCESS_INDEX
#pragma clang attribute push (__attribute__((preserve_access_index)), apply_to = record)
#endif

#ifndef __ksym
#define __ksym __attribute__((section(".ksyms")))
#endif

#ifndef __weak
#define __weak __attribute__((weak))
#endif

#ifndef __bpf_fastcall
#define __bpf_fastcall __attribute__((bpf_fastcall))
#endif

#ifdef BPF_NO_KFUNC_PROTOTYPES
#pragma osmia kernel_types
#else
#pragma osmia kernel_types_and_kfuncs
#endif

#ifndef BPF_NO_PRESERVE_ACCESS_INDEX
#pragma clang attribute pop
#endif

#endif

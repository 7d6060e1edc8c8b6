#pragma once

typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long long s64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

#define SEC(name) __attribute__((section(name), used))
#define NOINLINE __attribute__((noinline))

// A program that takes its inputs from `args=`.
#define PROGRAM(name) SEC("raw_tp") int name(const u64* args)

char LICENSE[] SEC("license") = "GPL";

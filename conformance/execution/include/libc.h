/* Stands in for the standard headers, for BPF and native builds alike (both are LP64). */
#ifndef CONFORMANCE_LIBC_H
#define CONFORMANCE_LIBC_H

typedef unsigned long size_t;
#undef NULL
#define NULL ((void*)0)
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

void abort(void) __attribute__((noreturn));
void exit(int) __attribute__((noreturn));
int printf(const char*, ...);
int puts(const char*);
int putchar(int);
void* memchr(const void*, int, size_t);
int memcmp(const void*, const void*, size_t);
void* memcpy(void*, const void*, size_t);
void* memmove(void*, const void*, size_t);
void* memset(void*, int, size_t);
char* strchr(const char*, int);
int strcmp(const char*, const char*);
char* strcpy(char*, const char*);
size_t strlen(const char*);
int strncmp(const char*, const char*, size_t);
char* strncpy(char*, const char*, size_t);

#endif

	.file	"sections.c"

	.section	.bss,"aw",@nobits
	.p2align	2
	.globl	zero
	.type	zero,@object
	.size	zero, 4
zero:
	.zero	4

	.section	.data,"aw",@progbits
	.p2align	2
	.globl	one
	.type	one,@object
	.size	one, 4
one:
	.globl	other_name
	.type	other_name,@object
	.size	other_name, 4
other_name:
	.byte	0x01, 0x00, 0x00, 0x00

	.section	.rodata,"a",@progbits
	.p2align	2
	.globl	constant
	.type	constant,@object
	.size	constant, 4
constant:
	.zero	4

	.section	.addr_space.1,"aw",@progbits
	.p2align	2
	.globl	arena
	.type	arena,@object
	.size	arena, 4
arena:
	.zero	4

	.section	.rodata.str1.1,"aMS",@progbits,1
.Ltmp6:
	.asciz	"text"

	.section	.bss.named,"aw",@nobits
	.p2align	2
	.globl	named
	.type	named,@object
	.size	named, 4
named:
	.zero	4

	.section	.text,"ax",@progbits
	.p2align	3

	.globl	text
	.type	text,@function
	.size	text, 24
text:
	# sections.c:9: const char* text(void) { return "text"; }
	r0 = .Ltmp6 ll
	exit

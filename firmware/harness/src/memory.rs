//! Small routines for copies. Those of a step are short, and the compiler's routines take nearly 900 bytes.

// r0 is the destination, r1 the source and r2 the length. The last two names promise aligned addresses.
core::arch::global_asm!(
    ".section .text.__aeabi_memcpy, \"ax\"",
    ".global __aeabi_memcpy, __aeabi_memcpy4, __aeabi_memcpy8",
    "2: ldrb r3, [r1, r2]",
    "strb r3, [r0, r2]",
    ".thumb_func",
    "__aeabi_memcpy:",
    "subs r2, #1",
    "bhs 2b",
    "bx lr",
    ".thumb_func",
    "__aeabi_memcpy4:",
    ".thumb_func",
    "__aeabi_memcpy8:",
    "lsls r3, r2, #30",
    "beq 4f",
    "subs r2, #1",
    "b 2b",
    "3: ldr r3, [r1, r2]",
    "str r3, [r0, r2]",
    "4: subs r2, #4",
    "bhs 3b",
    "bx lr",
);

/* QEMU's microbit. The probe has no statics, so it needs no start-up code. */
ENTRY(reset)
SECTIONS {
  .text 0 : {
    LONG(0x20004000) LONG(reset | 1)
    *(.text.mote_softfloat*)
    theirs = .;
    *(.text* .rodata*)
  }
  .statics : { *(.data* .bss*) }
  /DISCARD/ : { *(.ARM.exidx*) }
}
ASSERT(SIZEOF(.statics) == 0, "nothing sets up statics")
ASSERT(__aeabi_fadd < theirs, "the compiler's fadd was linked")
ASSERT(__aeabi_fsub < theirs, "the compiler's fsub was linked")
ASSERT(__aeabi_fmul < theirs, "the compiler's fmul was linked")
ASSERT(__aeabi_fdiv < theirs, "the compiler's fdiv was linked")
ASSERT(__aeabi_fcmplt < theirs, "the compiler's fcmplt was linked")
ASSERT(__aeabi_fcmple < theirs, "the compiler's fcmple was linked")
ASSERT(__aeabi_fcmpgt < theirs, "the compiler's fcmpgt was linked")
ASSERT(__aeabi_fcmpge < theirs, "the compiler's fcmpge was linked")
ASSERT(__aeabi_fcmpeq < theirs, "the compiler's fcmpeq was linked")
ASSERT(__aeabi_fcmpun < theirs, "the compiler's fcmpun was linked")
ASSERT(__aeabi_i2f < theirs, "the compiler's i2f was linked")
ASSERT(__aeabi_ui2f < theirs, "the compiler's ui2f was linked")
ASSERT(__aeabi_f2iz < theirs, "the compiler's f2iz was linked")
ASSERT(__aeabi_f2uiz < theirs, "the compiler's f2uiz was linked")

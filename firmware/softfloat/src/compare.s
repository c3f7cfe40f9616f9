@ Comparisons, which return 0 or 1. Floats of one sign are ordered as their bits are; NaN and -0 are the exceptions.

.macro mote_return value
    movs r0, #\value
    bx lr
.endm

@ Doubles r0 and r1, which drops their signs, and branches if either is NaN.
.macro mote_if_unordered label
    ldr r2, =0xff000000
    lsls r0, r0, #1
    cmp r0, r2
    bhi \label
    lsls r1, r1, #1
    cmp r1, r2
    bhi \label
.endm

@ \low < \high, or with \or_equal, \low <= \high. \unless is the unsigned condition that denies it.
.macro mote_ordering name, low, high, unless, or_equal
.section .text.mote_softfloat\name, "ax", %progbits
.p2align 2
mote_function \name
    movs r2, r0
    orrs r2, r1
    bmi 1f
    cmp \low, \high
    b\unless 3f
    ldr r2, =0x7f800000
    cmp \high, r2
    bhi 3f
2:  mote_return 1
1:  lsls r2, r2, #1                 @ with a sign bit about, the order of the bits is reversed
.if \or_equal
    beq 2b
.else
    beq 3f
.endif
    cmp \high, \low
    b\unless 3f
    mote_if_unordered 3f
    mote_return 1
3:  mote_return 0
.ltorg
.endm

mote_ordering __aeabi_fcmplt, r0, r1, hs, 0
mote_ordering __aeabi_fcmple, r0, r1, hi, 1
mote_ordering __aeabi_fcmpgt, r1, r0, hs, 0
mote_ordering __aeabi_fcmpge, r1, r0, hi, 1

.section .text.mote_softfloat__aeabi_fcmpeq, "ax", %progbits
.p2align 2
mote_function __aeabi_fcmpeq
    cmp r0, r1
    beq 2f
    orrs r0, r1
    lsls r0, r0, #1
    beq 3f
1:  mote_return 0
2:  ldr r2, =0xff000000
    lsls r0, r0, #1
    cmp r0, r2
    bhi 1b
3:  mote_return 1
.ltorg

.section .text.mote_softfloat__aeabi_fcmpun, "ax", %progbits
.p2align 2
mote_function __aeabi_fcmpun
    mote_if_unordered 1f
    mote_return 0
1:  mote_return 1
.ltorg

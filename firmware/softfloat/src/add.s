@ Addition and subtraction.
@
@ The smaller operand's significand is aligned and added straight onto the packed larger one. While the exponent
@ field stays the same, that is the result, and only rounding is left.

@ Orders are done: |big| >= |small|, and \ebig and \esmall hold them shifted left by one.
@ Leaves the difference of the exponents in r3.
.macro mote_classify big, small, ebig, esmall, tiny, subtract
    lsrs \esmall, \esmall, #24
    beq \tiny
    lsrs \ebig, \ebig, #24
    cmp \ebig, #254                 @ infinite, NaN, or the sum may overflow
    bhs .Ladd_general
    subs r3, \ebig, \esmall
    ldr r2, =0xff800000
    cmp \big, \small                @ negative just when the signs differ
    bmi \subtract
.endm

@ Both leave big in r0, and the significand of small in r1 and r2.
.macro mote_significand_of_r1
    bics r1, r2
    subs r1, r1, r2
    movs r2, r1
.endm
.macro mote_significand_of_r0
    bics r0, r2
    subs r2, r0, r2
    movs r0, r1
    movs r1, r2
.endm

@ Shifts right by r3: the whole part in r2, the fraction in r1. Past 32 places both are 0, which rounds the same.
.macro mote_align
    lsrs r2, r3
    negs r3, r3
    adds r3, #32
    lsls r1, r3
.endm

.section .text.mote_softfloat_add, "ax", %progbits
.p2align 2
mote_function __aeabi_fsub
    ldr r2, =0x80000000
    eors r1, r2
mote_function __aeabi_fadd
    lsls r2, r0, #1
    lsls r3, r1, #1
    cmp r2, r3
    blo .Ladd_swapped
    mote_classify r0, r1, r2, r3, .Ladd_r1_tiny, .Lsub_r1
    mote_significand_of_r1
.Ladd_magnitudes:
    mote_align
    adds r2, r0, r2
    eors r0, r2
    lsrs r0, r0, #23
    bne .Ladd_carried
    mote_round 1, r1, r2, .Ladd_tie

@ With E the sign and exponent of big, plus one: the result is E + (sum - E) / 2.
.Ladd_carried:
    lsrs r3, r2, #23
    eors r0, r3
    adds r0, #1
    lsls r0, r0, #23
    subs r2, r2, r0
    cmp r1, #0
    beq 1f
    lsrs r2, r2, #1
    adcs r0, r2
    bx lr
1:  lsrs r2, r2, #1
.Ladd_tie:
    mote_exact_or_tie r2

.Ladd_r1_tiny:
    lsls r3, r1, #1
    bne .Ladd_general
    cmp r2, #0
    beq 1f
    lsrs r2, r2, #24
    cmp r2, #255
    beq .Ladd_general
    bx lr
1:  ands r0, r1                     @ two zeros: -0 only if both are
    bx lr

.Ladd_r0_tiny:
    lsls r2, r0, #1
    bne .Ladd_general
    lsrs r3, r3, #24
    cmp r3, #255
    beq .Ladd_general
    movs r0, r1
    bx lr

.Ladd_general:
    mote_call {add}

.Ladd_swapped:
    mote_classify r1, r0, r3, r2, .Ladd_r0_tiny, .Lsub_r0
    mote_significand_of_r0
    b .Ladd_magnitudes

.Lsub_r0:
    mote_significand_of_r0
    b .Lsub_magnitudes
.Lsub_r1:
    mote_significand_of_r1
.Lsub_magnitudes:
    mote_align
    lsrs r3, r0, #23
    negs r1, r1
    sbcs r0, r2
    lsrs r2, r0, #23
    subs r2, r2, r3
    bne .Lsub_borrowed
    mote_round 1, r1, r2, .Ladd_tie

@ The leading bit is gone. r0 becomes the bare significand, and r2 the sign with the next lower exponent.
.Lsub_borrowed:
    subs r3, #1
    lsls r2, r3, #23
    subs r0, r0, r2
    lsls r3, r3, #24
    beq .Lsub_denormal
    adds r1, r1, r1
    adcs r0, r0
    lsrs r3, r0, #23
    beq .Lsub_cancelled
    lsls r3, r3, #23
    subs r0, r0, r3
    mote_round 1, r1, r2, .Ladd_tie

@ More than one bit cancelled, so the exponents were at most one apart and the difference is exact.
.Lsub_cancelled:
    cmp r0, #0
    beq 1f
    lsls r3, r2, #1
    lsrs r3, r3, #24
    cmp r3, #24
    bls .Lsub_near_underflow
    movs r1, #1
    mote_normalize r0, r1, r3, 24
    lsls r1, r1, #23
    subs r2, r2, r1
    adds r0, r0, r2
1:  bx lr

@ One place at a time, until the leading bit is back or the exponent is the least.
.Lsub_near_underflow:
    ldr r1, =0x00800000
1:  subs r2, r2, r1
    lsls r3, r2, #1
    beq .Lsub_denormal
    cmp r0, r1
    bhs .Lsub_denormal
    lsls r0, r0, #1
    b 1b
.Lsub_denormal:
    cmp r0, #0
    beq 1f
    adds r0, r0, r2
1:  bx lr
.ltorg

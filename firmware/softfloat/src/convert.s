@ Conversions between f32 and 32-bit integers.

.section .text.mote_softfloat_from_integer, "ax", %progbits
.p2align 2
mote_function __aeabi_i2f
    cmp r0, #0
    bpl .Lfrom_unsigned
    negs r0, r0
    ldr r2, =256 + 157
    b .Lfrom_magnitude
mote_function __aeabi_ui2f
    cmp r0, #0
.Lfrom_unsigned:
    beq .Lfrom_zero
    movs r2, #157                   @ the exponent of 2^31, less the leading bit's 1
.Lfrom_magnitude:
    movs r1, #0
    mote_normalize r0, r1, r3, 32
    subs r2, r2, r1
    lsls r2, r2, #23
    movs r1, r0
    lsrs r0, r0, #8
    mote_round 25, r1, r2, .Lfrom_tie
.Lfrom_tie:
    mote_exact_or_tie r2
.Lfrom_zero:
    bx lr
.ltorg

@ Both truncate. Rust's `as` tests the range itself, and C leaves a value outside it undefined.
.section .text.mote_softfloat_to_integer, "ax", %progbits
.p2align 2
mote_function __aeabi_f2iz
mote_function __aeabi_f2uiz
    asrs r1, r0, #31
    lsls r2, r0, #1
    lsrs r2, r2, #24
    movs r3, #158
    subs r3, r3, r2
    lsls r0, r0, #8
    ldr r2, =0x80000000
    orrs r0, r2
    lsrs r0, r3
    eors r0, r1
    subs r0, r0, r1
    bx lr
.ltorg

@ Division: long division in two digits of 12 bits, each guessed from a reciprocal of the divisor.
@
@ The reciprocal is never too large, so the remainder is never negative, and it is small enough to be exact in the
@ low word. A quotient of normal numbers is never half way between two, so there is no tie to break.

.section .text.mote_softfloat_div, "ax", %progbits
.p2align 2
.Ldiv_r0_tiny:
    lsls r2, r0, #1
    bne .Ldiv_general
    mote_signed_zero
.Ldiv_general:
    mote_call {div}

mote_function __aeabi_fdiv
    mote_exponent r3, r1, .Ldiv_general, .Ldiv_general
    mote_exponent r2, r0, .Ldiv_r0_tiny, .Ldiv_general
    subs r2, r2, r3
    adds r2, #125
    cmp r2, #252
    bhi .Ldiv_general
    push {{r4, lr}}
    movs r3, r0
    eors r3, r1
    lsrs r3, r3, #31
    lsls r3, r3, #8
    adds r2, r2, r3
    ldr r3, =0xff800000
    bics r0, r3
    subs r0, r0, r3
    bics r1, r3
    lsrs r4, r1, #16
    subs r1, r1, r3
    cmp r0, r1                      @ bring the quotient into [1, 2)
    blo 1f
    adds r2, #1
    b 2f
1:  lsls r0, r0, #1
2:  lsls r2, r2, #23
    mov r12, r2                     @ the sign, and the exponent less the leading bit's 1

    adr r3, .Ldiv_reciprocals       @ one Newton step gives r4 = 2^39 / divisor to 14 bits
    ldrb r4, [r3, r4]
    negs r3, r4
    muls r3, r1
    lsrs r3, r3, #8
    muls r4, r3
    lsrs r4, r4, #15

    lsrs r2, r0, #9                 @ the first digit
    muls r2, r4
    lsrs r2, r2, #18
    lsls r0, r0, #12
    movs r3, r2
    muls r3, r1
    subs r0, r0, r3

    lsrs r3, r0, #10                @ the second
    muls r3, r4
    lsrs r3, r3, #17
    lsls r2, r2, #12
    adds r2, r2, r3
    lsls r0, r0, #12
    muls r3, r1
    subs r0, r0, r3

3:  adds r2, #1                     @ ends one above the 25-bit quotient, which rounds it
    subs r0, r0, r1
    bhs 3b
    lsrs r0, r2, #1
    add r0, r12
    pop {{r4, pc}}
.ltorg

@ 2^31 / divisor, in the middle of each of 128 intervals.
.p2align 2
.Ldiv_reciprocals:
.set .Ldiv_middle, 257
.rept 128
    .byte (131072 / .Ldiv_middle + 1) / 2
    .set .Ldiv_middle, .Ldiv_middle + 2
.endr

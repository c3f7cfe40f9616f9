@ Multiplication.
@
@ With fractions f and g, (1 + f)(1 + g) = 1 + f + g + fg. Adding the packed operands as integers gives the sign,
@ the exponent and f + g at once. The 46 bits of fg take two 32-bit products: that of the top 16 bits of each is
@ less than 256 last places short, and the low word of the whole says by how many.

.section .text.mote_softfloat_mul, "ax", %progbits
.p2align 2
mote_function __aeabi_fmul
    @ Each overflow flag tells whether an exponent, then their sum, is within about 64 of the bias.
    lsls r2, r0, #1
    adds r2, r2, r2
    bvc .Lmul_r0_far
    lsls r3, r1, #1
    adds r3, r3, r3
    bvc .Lmul_r1_far
    cmn r2, r3
    bvs .Lmul_check_range
.Lmul_normal:
    adds r0, r0, r1
    mov r12, r0
    lsls r2, r2, #7
    lsls r3, r3, #7
    lsrs r0, r2, #16
    lsrs r1, r3, #16
    muls r0, r1
    lsrs r0, r0, #9                 @ fg, nearly
    lsrs r2, r2, #9
    lsrs r3, r3, #9
    adds r1, r2, r3
    muls r2, r3                     @ the low word of fg: its low 23 bits are the fraction to round
    lsrs r3, r2, #23
    subs r3, r3, r0
    uxtb r3, r3
    adds r0, r0, r3                 @ fg
    adds r1, r1, r0                 @ q = f + g + fg
    add r0, r12
    lsrs r3, r1, #23
    bne .Lmul_carried
    ldr r3, =-0x3f800000
    mote_round 10, r2, r3, .Lmul_tie

@ The product is 2 or more: r0 holds q where (q + 1) / 2 belongs. Taking off q / 2, truncated, rounds a half up.
.Lmul_carried:
    ldr r3, =0x00400000 - 0x3f800000
    adds r0, r0, r3
    lsrs r3, r1, #1
    subs r0, r0, r3
    lsls r2, r2, #9
    beq 1f
    bx lr
1:  lsrs r1, r1, #1
    bcc 2f
    lsrs r0, r0, #1
    lsls r0, r0, #1
2:  bx lr

.Lmul_tie:
    mote_exact_or_tie r3

.Lmul_r1_far:
    lsls r3, r1, #1
    bne .Lmul_check_range
    mote_signed_zero

.Lmul_r0_far:
    lsls r2, r0, #1
    bne .Lmul_check_range
    lsls r3, r1, #1
    lsrs r3, r3, #24
    cmp r3, #255
    beq .Lmul_general
.Lmul_zero:
    mote_signed_zero

@ Very large or very small, but the same way serves while the operands and the product are normal.
.Lmul_check_range:
    mote_exponent r2, r0, .Lmul_general, .Lmul_general
    mote_exponent r3, r1, .Lmul_r1_tiny, .Lmul_general
    adds r2, r2, r3
    subs r2, #128
    cmp r2, #252
    bhi .Lmul_general
    lsls r2, r0, #2
    lsls r3, r1, #2
    b .Lmul_normal

.Lmul_r1_tiny:
    lsls r3, r1, #1
    beq .Lmul_zero
.Lmul_general:
    mote_call {mul}
.ltorg

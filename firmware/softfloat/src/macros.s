@ What the routines share. Operands come in r0 and r1, the result leaves in r0, and r2, r3 and r12 are free.

.syntax unified

.macro mote_function name
.global \name
.type \name, %function
.thumb_func
\name:
.endm

@ Hands the untouched operands to a routine of general.rs. r4 only keeps the stack aligned.
.macro mote_call routine
    push {{r4, lr}}
    bl \routine
    pop {{r4, pc}}
.endm

@ Returns r0 + \addend, rounded. Shifting \fraction left by \places puts the half in the carry; if nothing is left
@ below it, \tie decides. A significand that rounds up to 2 carries into the exponent by itself.
.macro mote_round places, fraction, addend, tie
    lsls \fraction, \fraction, #\places
    beq \tie
    adcs r0, \addend
    bx lr
.endm

@ Returns r0 + \addend, which is exact if the carry is clear, and else half short: then to even.
.macro mote_exact_or_tie addend
    bcs 8f
    adds r0, r0, \addend
    bx lr
8:  adcs r0, \addend
    lsrs r0, r0, #1
    lsls r0, r0, #1
    bx lr
.endm

@ Shifts \value, not 0, left until it is \width bits wide, and adds the places to \count. ARMv6-M has no clz.
.macro mote_normalize value, count, scratch, width
.irp places, 16, 8, 4, 2, 1
    lsrs \scratch, \value, #(\width - \places)
    bne 9f
    lsls \value, \value, #\places
    adds \count, #\places
9:
.endr
.endm

@ Puts the exponent field of \value in \exponent, and branches if it is 0 or 255.
.macro mote_exponent exponent, value, if_least, if_greatest
    lsls \exponent, \value, #1
    lsrs \exponent, \exponent, #24
    beq \if_least
    cmp \exponent, #255
    beq \if_greatest
.endm

@ Returns zero, signed as the product of the operands.
.macro mote_signed_zero
    eors r0, r1
    lsrs r0, r0, #31
    lsls r0, r0, #31
    bx lr
.endm

//! The square root for cores without an FPU.
//!
//! `libm`'s needs 64-bit products, each a long routine on a Cortex-M0. This one keeps every product within 32 bits.
#![allow(dead_code, reason = "targets with an FPU use its instruction")]

/// 256 / √x in the middle of each 32nd from 0 to 4. Only those from 1 on are read.
static RECIPROCAL_ROOTS: [u8; 128] = {
    let mut table = [0; 128];
    let mut index = 32;
    while index < 128 {
        table[index] = ((1_u32 << 24) / (2 * index as u32 + 1)).isqrt().div_ceil(2) as u8;
        index += 1;
    }
    table
};

/// The correctly rounded square root.
#[inline(never)]
pub(super) fn software(x: f32) -> f32 {
    const LEAST_NORMAL: u32 = f32::MIN_POSITIVE.to_bits();
    const INFINITY: u32 = f32::INFINITY.to_bits();
    let (bits, excess) = match x.to_bits() {
        bits @ LEAST_NORMAL..INFINITY => (bits, 0),
        0 | 0x8000_0000 | INFINITY => return x,
        // A denormal is its bits times 2⁻¹⁴⁹, so twice its bits is 2¹⁵⁰ times too much.
        bits @ 1..LEAST_NORMAL => (((2 * bits) as f32).to_bits(), 75 << 23),
        _ => return f32::NAN,
    };
    f32::from_bits(of_normal(bits) - excess)
}

/// Every estimate errs on the low side, so no difference is negative. Qn is a number with n bits after the point.
fn of_normal(bits: u32) -> u32 {
    // An even exponent is halved. x, from 1 to 4, is what is left.
    let exponent = (bits >> 23) + 125;
    let x = (bits & 0x7f_ffff | 1 << 23) << (exponent & 1); // Q23
    let short = x >> 9; // Q14

    // One Newton step, r (3 − x r²) / 2, brings 1/√x to 12 bits.
    let guess = u32::from(RECIPROCAL_ROOTS[(x >> 18) as usize & 127]); // Q8
    let reciprocal = ((((3 << 30) - (short + 1) * guess * guess) >> 8) * guess) >> 15; // Q16

    // Another, s + (x − s²) r / 2, brings √x to its last place or two.
    let coarse = (short * reciprocal) >> 16; // Q14
    let mut root = (coarse << 9) + (((((x << 5) - coarse * coarse) >> 3) * reciprocal) >> 19); // Q23

    // The remainder is small, so its low word is all of it. √x lies beyond root + ½ when it exceeds root.
    let remainder = (x << 23).wrapping_sub(root.wrapping_mul(root));
    if remainder > root {
        root += if remainder > 3 * root + 2 { 2 } else { 1 };
    }
    ((exponent >> 1) << 23) + root
}

#[cfg(test)]
mod tests {
    extern crate std;

    #[test]
    fn matches_the_hardware() {
        // Every significand with both parities of the exponent, then a comb over all the rest.
        let edges = [0, 1, 2, 0x7f_ffff, 0x80_0000, 0x7f7f_ffff, 0x7f80_0000, 0x8000_0000, 0x8000_0001, 0xff80_0000];
        for bits in (0x3f80_0000..0x4080_0000).chain((0..=u32::MAX).step_by(1021)).chain(edges) {
            let (found, expected) = (super::software(f32::from_bits(bits)), f32::from_bits(bits).sqrt());
            assert!(found.to_bits() == expected.to_bits() || found.is_nan() && expected.is_nan(), "{bits:08x}");
        }
    }
}

//! The rare cases that the assembly hands over: denormals, infinities, NaN, overflow and underflow.
//!
//! Everything works on bits, since a float operation here would call itself.

const SIGN: u32 = 1 << 31;
const INFINITY: u32 = 0xff << 23;
const NAN: u32 = INFINITY | 1 << 22;
const LEADING_BIT: u32 = 1 << 23;

/// The exponent and the 24-bit significand of a finite magnitude other than zero. A denormal's exponent is below 1.
fn unpack(magnitude: u32) -> (i32, u32) {
    if magnitude >= LEADING_BIT {
        return ((magnitude >> 23) as i32, magnitude & (LEADING_BIT - 1) | LEADING_BIT);
    }
    let places = magnitude.leading_zeros() - 8;
    (1 - places as i32, magnitude << places)
}

/// Shifts right, and keeps in the last bit whether anything was lost.
fn shift_sticky(value: u32, places: u32) -> u32 {
    let kept = value.unbounded_shr(places);
    kept | u32::from(kept.unbounded_shl(places) != value)
}

/// Rounds `significand`, not zero, to the nearest float, ties to even. `exponent` is that of its bit 31.
#[inline(never)]
fn pack(sign: u32, exponent: i32, significand: u32) -> u32 {
    let places = significand.leading_zeros();
    let exponent = exponent - places as i32;
    if exponent > 254 {
        return sign | INFINITY;
    }
    let field = exponent.max(1);
    let significand = shift_sticky(significand << places, (field - exponent) as u32);
    let truncated = ((field as u32 - 1) << 23) + (significand >> 8);
    sign | (truncated + u32::from((significand & 0xff) + (truncated & 1) > 0x80))
}

pub(crate) extern "C" fn add(a: u32, b: u32) -> u32 {
    let (big, small) = if a << 1 >= b << 1 { (a, b) } else { (b, a) };
    let opposite = big ^ small == SIGN;
    match (big & !SIGN, small & !SIGN) {
        (x, _) if x > INFINITY || x == INFINITY && opposite => NAN,
        _ if opposite => 0,
        (INFINITY, _) | (_, 0) => big,
        (x, y) => {
            let ((exponent, x), (lesser, y)) = (unpack(x), unpack(y));
            let (x, y) = (x << 7, shift_sticky(y << 7, (exponent - lesser) as u32));
            pack(big & SIGN, exponent + 1, if (big ^ small) & SIGN == 0 { x + y } else { x - y })
        }
    }
}

pub(crate) extern "C" fn mul(a: u32, b: u32) -> u32 {
    let sign = (a ^ b) & SIGN;
    match (a & !SIGN, b & !SIGN) {
        (x, y) if x > INFINITY || y > INFINITY => NAN,
        (INFINITY, 0) | (0, INFINITY) => NAN,
        (INFINITY, _) | (_, INFINITY) => sign | INFINITY,
        (0, _) | (_, 0) => sign,
        (x, y) => {
            let ((first, x), (second, y)) = (unpack(x), unpack(y));
            let low = (x & 0xff) * y;
            let middle = (x >> 8 & 0xff) * y + (low >> 8);
            let high = (x >> 16) * y + (middle >> 8);
            pack(sign, first + second - 126, high | u32::from((low | middle) & 0xff != 0))
        }
    }
}

pub(crate) extern "C" fn div(a: u32, b: u32) -> u32 {
    let sign = (a ^ b) & SIGN;
    match (a & !SIGN, b & !SIGN) {
        (x, y) if x > INFINITY || y > INFINITY => NAN,
        (INFINITY, INFINITY) | (0, 0) => NAN,
        (INFINITY, _) | (_, 0) => sign | INFINITY,
        (0, _) | (_, INFINITY) => sign,
        (x, y) => {
            let ((first, mut remainder), (second, divisor)) = (unpack(x), unpack(y));
            let mut quotient = 0;
            for _ in 0..32 {
                let fits = remainder >= divisor;
                quotient = quotient << 1 | u32::from(fits);
                remainder = (remainder - if fits { divisor } else { 0 }) << 1;
            }
            pack(sign, first - second + 127, quotient | u32::from(remainder != 0))
        }
    }
}

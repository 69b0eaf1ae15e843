//! The vector operations of WebAssembly.

use std::arch::wasm32::{
    u8x16_bitmask, u8x16_ne, u8x16_shr, u8x16_splat as splat, u8x16_swizzle as shuffle, v128 as Vector,
    v128_and as and, v128_or as or, v128_or as or_rows,
};
use std::convert::identity as broadcast;

type Row = Vector;

#[inline]
#[target_feature(enable = "simd128")]
fn eighth(bytes: Vector) -> Vector {
    and(u8x16_shr(bytes, 3), splat(15))
}

#[inline]
#[target_feature(enable = "simd128")]
fn nonzero<const COUNT: usize>(vectors: [Vector; COUNT]) -> u128 {
    let mut bits = [0u16; 8];
    for (bits, vector) in bits.iter_mut().zip(vectors) {
        *bits = u8x16_bitmask(u8x16_ne(vector, splat(0)));
    }
    cast(bits)
}

gathers!("simd128", 2, 2);
select_by_shuffles!("simd128", shuffle);

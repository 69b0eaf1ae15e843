//! The vector operations of 64-bit Arm.

use std::arch::aarch64::{
    uint8x16_t as Vector, vandq_u8 as and, vdupq_n_u8 as splat, vorrq_u8 as or, vorrq_u8 as or_rows, vpaddq_u8,
    vqtbl1q_u8 as shuffle, vshrq_n_u8, vtstq_u8,
};
use std::convert::identity as broadcast;

type Row = Vector;

#[inline]
#[target_feature(enable = "neon")]
fn eighth(bytes: Vector) -> Vector {
    and(vshrq_n_u8::<3>(bytes), splat(15))
}

/// No instruction collects a bit from each byte. So each gets its worth, and neighbours are added up three times.
#[inline]
#[target_feature(enable = "neon")]
fn nonzero<const COUNT: usize>(mut vectors: [Vector; COUNT]) -> u128 {
    for vector in &mut vectors {
        *vector = and(vtstq_u8(*vector, *vector), cast([0x8040_2010_0804_0201u64; 2]));
    }
    let four = |first: usize| {
        vpaddq_u8(vpaddq_u8(vectors[first], vectors[first + 1]), vpaddq_u8(vectors[first + 2], vectors[first + 3]))
    };
    cast(vpaddq_u8(four(0), if COUNT > 4 { four(4) } else { splat(0) }))
}

gathers!("neon", 4, 2);
select_by_shuffles!("neon", shuffle);

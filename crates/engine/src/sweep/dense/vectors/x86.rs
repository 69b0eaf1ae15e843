//! The vector operations of AVX2 and AVX-512.

pub(super) mod avx2 {
    use std::arch::x86_64::*;
    use std::arch::x86_64::{
        __m128i as Row, __m256i as Vector, _mm_or_si128 as or_rows, _mm256_and_si256 as and,
        _mm256_broadcastsi128_si256 as broadcast, _mm256_or_si256 as or, _mm256_shuffle_epi8 as shuffle,
    };

    #[inline]
    #[target_feature(enable = "avx2")]
    fn splat(byte: u8) -> Vector {
        _mm256_set1_epi8(byte as i8)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn eighth(bytes: Vector) -> Vector {
        and(_mm256_srli_epi16::<3>(bytes), splat(15))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn nonzero<const COUNT: usize>(vectors: [Vector; COUNT]) -> u128 {
        let mut bits = 0;
        for (index, vector) in vectors.into_iter().enumerate() {
            bits |= u128::from(!_mm256_movemask_epi8(_mm256_cmpeq_epi8(vector, splat(0))) as u32) << (index * BYTES);
        }
        bits
    }

    gathers!("avx2", 4, 2);
    select_by_shuffles!("avx2,popcnt", _mm_shuffle_epi8);
}

pub(super) mod avx512 {
    use std::arch::x86_64::*;
    use std::arch::x86_64::{
        __m128i as Row, __m512i as Vector, _mm_or_si128 as or_rows, _mm512_and_si512 as and,
        _mm512_broadcast_i32x4 as broadcast, _mm512_or_si512 as or, _mm512_shuffle_epi8 as shuffle,
    };

    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn splat(byte: u8) -> Vector {
        _mm512_set1_epi8(byte as i8)
    }

    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn eighth(bytes: Vector) -> Vector {
        and(_mm512_srli_epi16::<3>(bytes), splat(15))
    }

    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn nonzero<const COUNT: usize>(vectors: [Vector; COUNT]) -> u128 {
        let mut bits = 0;
        for (index, vector) in vectors.into_iter().enumerate() {
            bits |= u128::from(_mm512_test_epi8_mask(vector, vector)) << (index * BYTES);
        }
        bits
    }

    gathers!("avx512bw", 8, 8);

    #[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
    pub fn select(items: &[u16], bits: &[u64], selected: &mut [u16]) -> usize {
        let mut count = 0;
        for (&items, &bits) in items.as_chunks::<32>().0.iter().zip(bytemuck::cast_slice::<u64, u32>(bits)) {
            selected[count..count + 32]
                .copy_from_slice(&cast::<_, [u16; 32]>(_mm512_maskz_compress_epi16(bits, cast(items))));
            count += bits.count_ones() as usize;
        }
        count
    }
}

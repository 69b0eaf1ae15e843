//! The kernels, as macros, since only a function that names an instruction set may use it without `unsafe`.
//!
//! They expect a `Vector` of bytes with `splat`, `broadcast`, `shuffle`, `and`, `or`, `eighth` and `nonzero`, and a
//! `Row` of 16 bytes with `or_rows`. A shuffle stays within 16 bytes, and gives zero for an index with the top bit set.

/// As many rows of one word, and of two, are worked on at once as the registers can hold.
macro_rules! gathers {
    ($features:literal, $short_rows:literal, $long_rows:literal) => {
        use bytemuck::{cast, pod_read_unaligned};
        use $crate::sweep::dense::vectors::{BITS, MOST_SOURCES, Narrow, Reader, RowStep, Shuffle};

        const BYTES: usize = size_of::<Vector>();

        /// For each vector of a shuffle: which byte of the row each bit is in, and its mask there.
        #[inline]
        #[target_feature(enable = $features)]
        fn prepared<const VECTORS: usize>(bits: &Shuffle) -> [[Vector; 2]; VECTORS] {
            let mut vectors = [[splat(0); 2]; VECTORS];
            for (vector, bits) in vectors.iter_mut().zip(bits.chunks_exact(BYTES)) {
                let bits: Vector = pod_read_unaligned(bits);
                *vector = [eighth(bits), shuffle(broadcast(cast(BITS)), and(bits, splat(0x87)))];
            }
            vectors
        }

        #[target_feature(enable = $features)]
        pub fn gather_rows(narrow: &Narrow, sources: [&[Reader]; 2], found: &mut [u8]) {
            match narrow.row_bytes <= 8 {
                true => gather::<{ 64 / BYTES }, $short_rows>(narrow, sources, found),
                false => gather::<{ 128 / BYTES }, $long_rows>(narrow, sources, found),
            }
        }

        #[target_feature(enable = $features)]
        fn gather<const VECTORS: usize, const ROWS: usize>(narrow: &Narrow, sources: [&[Reader]; 2], found: &mut [u8]) {
            let mut shuffles = [[[splat(0); 2]; VECTORS]; MOST_SOURCES];
            for (shuffle, source) in shuffles.iter_mut().zip(sources[0]) {
                *shuffle = prepared(&narrow.shuffles[source.columns]);
            }
            for group in 0..narrow.rows / ROWS {
                gather_group::<VECTORS, ROWS>(narrow.row_bytes, sources, &shuffles, group * ROWS, found);
            }
            for row in narrow.rows / ROWS * ROWS..narrow.rows {
                gather_group::<VECTORS, 1>(narrow.row_bytes, sources, &shuffles, row, found);
            }
        }

        #[inline]
        #[target_feature(enable = $features)]
        fn gather_group<const VECTORS: usize, const ROWS: usize>(
            row_bytes: usize,
            [shuffled, straight]: [&[Reader]; 2],
            shuffles: &[[[Vector; 2]; VECTORS]],
            first: usize,
            found: &mut [u8],
        ) {
            let mut sums = [[splat(0); VECTORS]; ROWS];
            for (prepared, source) in shuffles.iter().zip(shuffled) {
                for (sum, row) in sums.iter_mut().zip(source.load::<Row, ROWS>(first)) {
                    for (sum, &[places, masks]) in sum.iter_mut().zip(prepared) {
                        *sum = or(*sum, and(shuffle(broadcast(row), places), masks));
                    }
                }
            }
            let mut rows: [Row; ROWS] = [cast(0u128); ROWS];
            for (row, sum) in rows.iter_mut().zip(sums) {
                *row = cast(nonzero(sum));
            }
            for source in straight {
                for (sum, row) in rows.iter_mut().zip(source.load::<Row, ROWS>(first)) {
                    *sum = or_rows(*sum, row);
                }
            }
            // Each row overwrites what the one before spilled.
            for (index, row) in rows.iter().enumerate() {
                found[(first + index) * row_bytes..][..16].copy_from_slice(bytemuck::bytes_of(row));
            }
        }

        #[inline]
        #[target_feature(enable = $features)]
        fn shuffled<const VECTORS: usize>(row: Row, bits: &Shuffle) -> u128 {
            let mut vectors = [splat(0); VECTORS];
            for (vector, [places, masks]) in vectors.iter_mut().zip(prepared::<VECTORS>(bits)) {
                *vector = and(shuffle(broadcast(row), places), masks);
            }
            nonzero(vectors)
        }

        #[inline]
        #[target_feature(enable = $features)]
        pub fn gather_steps<const WORDS: usize>(
            source: &[[u64; WORDS]],
            steps: &[RowStep],
            shuffles: &[Shuffle],
            found: &mut [[u64; WORDS]],
        ) {
            for (found, step) in found.iter_mut().zip(steps) {
                let row = source[usize::from(step.row)];
                let row = [row[0], row[WORDS - 1]];
                let moved: [u64; 2] = match (usize::from(step.shuffle), WORDS) {
                    (0, _) => row,
                    (shuffle, 1) => cast(shuffled::<{ 64 / BYTES }>(cast(row), &shuffles[shuffle])),
                    (shuffle, _) => cast(shuffled::<{ 128 / BYTES }>(cast(row), &shuffles[shuffle])),
                };
                for (word, moved) in found.iter_mut().zip(moved) {
                    *word |= moved;
                }
            }
        }
    };
}

/// For an instruction set that cannot compress a vector. `$shuffle` is that of a `Row`.
macro_rules! select_by_shuffles {
    ($features:literal, $shuffle:ident) => {
        #[target_feature(enable = $features)]
        pub fn select(items: &[u16], bits: &[u64], selected: &mut [u16]) -> usize {
            let mut count = 0;
            for (items, word) in items.as_chunks::<64>().0.iter().zip(bits).filter(|(_, word)| **word != 0) {
                for (&items, byte) in items.as_chunks::<8>().0.iter().zip(word.to_le_bytes()) {
                    let order = $crate::sweep::dense::vectors::SELECTIONS[usize::from(byte)];
                    selected[count..count + 8]
                        .copy_from_slice(&cast::<_, [u16; 8]>($shuffle(cast(items), cast(order))));
                    count += byte.count_ones() as usize;
                }
            }
            count
        }
    };
}

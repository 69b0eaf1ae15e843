//! Vector instructions, chosen at run time.

/// An instruction set that this processor has. Only `available` makes one, which is what
/// makes it sound to run the code that each stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instructions(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "wasm32")]
    Simd128,
}

impl Instructions {
    /// Every set that this processor can run, the best last.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt");
            let avx512 = has!("avx512bw")
                && has!("avx512vl")
                && has!("avx512dq")
                && has!("avx512vbmi")
                && has!("avx512vbmi2")
                && has!("avx512vpopcntdq");
            let count = 1 + usize::from(avx2) + usize::from(avx2 && avx512);
            [InstructionSet::Portable, InstructionSet::Avx2, InstructionSet::Avx512].map(Self)[..count].to_vec()
        }
        // Every 64-bit Arm has NEON, and a browser with no vectors would not have loaded this code.
        #[cfg(not(target_arch = "x86_64"))]
        vec![
            Self(InstructionSet::Portable),
            #[cfg(target_arch = "aarch64")]
            Self(InstructionSet::Neon),
            #[cfg(target_arch = "wasm32")]
            Self(InstructionSet::Simd128),
        ]
    }

    /// The best set, or the one that `MOVESPACE_INSTRUCTIONS` names if the processor has it.
    pub fn best() -> Self {
        let wanted = std::env::var("MOVESPACE_INSTRUCTIONS").unwrap_or_default();
        let available = Self::available();
        let named = available.iter().find(|set| set.name().replace('-', "").eq_ignore_ascii_case(&wanted));
        *named.unwrap_or(&available[available.len() - 1])
    }

    pub fn name(self) -> &'static str {
        let vectors = if cfg!(target_arch = "aarch64") {
            "NEON"
        } else if cfg!(target_arch = "wasm32") {
            "SIMD128"
        } else {
            "AVX2"
        };
        ["portable", vectors, "AVX-512"][self.0 as usize]
    }

    pub fn has_vectors(self) -> bool {
        self.0 != InstructionSet::Portable
    }

    pub fn set(self) -> InstructionSet {
        self.0
    }

    /// Runs `work` compiled for this set. It, and what it calls, must be `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            // SAFETY: `available` found every feature that this function enables.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { with_avx512(work) },
            _ => work(),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512vl,avx512dq,avx512vbmi,avx512vbmi2,avx512vpopcntdq,bmi1,bmi2,popcnt,lzcnt")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Asks for `items[index]` to be brought into the cache. An index out of range does no harm.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 has the instruction.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above, for 64-bit Arm.
    unsafe {
        let address = items.as_ptr().wrapping_add(index);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = (items, index);
}

//! The kernels that use vector instructions, and the choice of those at run time.
//!
//! Each is written once, on `fearless_simd`, for SSE, AVX2, AVX-512, NEON and WebAssembly.

pub mod ids;
#[cfg(feature = "json")]
pub(crate) mod json;
pub(crate) mod short_lists;
pub(crate) mod text;
pub(crate) mod unpack;
pub(crate) mod varints;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, Ordering};

use fearless_simd::Level;

/// The most that the kernels may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// Whatever the processor has.
    None,
    /// AVX2, on x86.
    Avx2,
    /// SSE 4.2, on x86.
    Sse,
    /// Only what every processor of this architecture has. Lists of varints are read byte by byte.
    Scalar,
}

impl Limit {
    /// Every limit.
    pub const ALL: [Self; 4] = [Self::None, Self::Avx2, Self::Sse, Self::Scalar];
}

static LIMIT: AtomicU8 = AtomicU8::new(Limit::None as u8);

/// Limits the kernels, in all threads. It is for benchmarks and tests: results do not change.
pub fn limit_to(limit: Limit) {
    LIMIT.store(limit as u8, Ordering::Relaxed);
}

/// The best instructions within `limit`, if they can shuffle bytes.
fn shuffling_level(limit: Limit) -> Option<Level> {
    let best = Level::new();
    match limit {
        Limit::Scalar => None,
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Limit::Avx2 if best.as_avx2().is_some() => best.as_avx2().map(Level::Avx2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        _ if limit == Limit::Sse || best.as_avx2().is_none() => best.as_sse4_2().map(Level::Sse4_2),
        _ => Some(best).filter(|level| !level.is_fallback()),
    }
}

#[inline(always)]
pub(crate) fn level_with_shuffles() -> Option<Level> {
    static LEVELS: LazyLock<[Option<Level>; 4]> = LazyLock::new(|| Limit::ALL.map(shuffling_level));
    LEVELS[usize::from(LIMIT.load(Ordering::Relaxed)) % LEVELS.len()]
}

#[inline(always)]
pub(crate) fn level() -> Level {
    level_with_shuffles().unwrap_or(Level::baseline())
}

/// Each set of instructions that this processor has.
#[cfg(test)]
pub(crate) fn levels() -> impl Iterator<Item = Level> {
    Limit::ALL.into_iter().map(|limit| shuffling_level(limit).unwrap_or(Level::baseline()))
}

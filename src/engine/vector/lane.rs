//! What a column holds. Trials are first played in 16 bits, which doubles how many fit a vector,
//! and again in 32 if a number outgrows that.

use std::ops::{BitAnd, BitOr, BitXor, Deref, DerefMut, Not};

/// Columns are worked in whole chunks of this many trials. Those past the end hold anything.
pub const CHUNK: usize = 32;

pub trait Lane:
    Copy
    + Default
    + Ord
    + Send
    + From<bool>
    + Into<i32>
    + TryFrom<i64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const IS_SHORT: bool;

    /// The low bits of a number.
    fn wrap(number: i32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// These two stop at the lowest or highest number, so on overflow their sign is not the wrapped one's.
    fn saturating_plus(self, other: Self) -> Self;
    fn saturating_minus(self, other: Self) -> Self;
    /// The product's low bits, and whether it overflows.
    fn times(self, other: Self) -> (Self, bool);
    fn shift_right(self, times: Self) -> Self;

    #[inline(always)]
    fn as_short(_lanes: &[Self]) -> Option<&[i16]> {
        None
    }

    #[inline(always)]
    fn as_short_mut(_lanes: &mut [Self]) -> Option<&mut [i16]> {
        None
    }
}

macro_rules! arithmetic {
    ($double:ty) => {
        #[inline(always)]
        fn wrap(number: i32) -> Self {
            number as Self
        }

        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            self.wrapping_add(other)
        }

        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            self.wrapping_sub(other)
        }

        #[inline(always)]
        fn saturating_plus(self, other: Self) -> Self {
            self.saturating_add(other)
        }

        #[inline(always)]
        fn saturating_minus(self, other: Self) -> Self {
            self.saturating_sub(other)
        }

        #[inline(always)]
        fn times(self, other: Self) -> (Self, bool) {
            let high = ((<$double>::from(self) * <$double>::from(other)) >> Self::BITS) as Self;
            let low = self.wrapping_mul(other);
            (low, high != low >> (Self::BITS - 1))
        }

        #[inline(always)]
        fn shift_right(self, times: Self) -> Self {
            self >> (times as u32).min(Self::BITS - 1)
        }
    };
}

impl Lane for i16 {
    const IS_SHORT: bool = true;

    arithmetic!(i32);

    #[inline(always)]
    fn as_short(lanes: &[Self]) -> Option<&[i16]> {
        Some(lanes)
    }

    #[inline(always)]
    fn as_short_mut(lanes: &mut [Self]) -> Option<&mut [i16]> {
        Some(lanes)
    }
}

impl Lane for i32 {
    const IS_SHORT: bool = false;

    arithmetic!(i64);
}

/// A number in each trial.
#[derive(Clone, Copy)]
pub enum Operand<'a, T> {
    Same(T),
    Lanes(&'a [T]),
}

impl<'a, T: Lane> Operand<'a, T> {
    #[inline(always)]
    pub fn as_short(self) -> Option<Operand<'a, i16>> {
        match self {
            Self::Same(value) => T::IS_SHORT.then_some(Operand::Same(value.into() as i16)),
            Self::Lanes(lanes) => Some(Operand::Lanes(T::as_short(lanes)?)),
        }
    }

    #[inline(always)]
    pub fn first(self, trials: usize) -> Self {
        if let Self::Lanes(lanes) = self { Self::Lanes(&lanes[..trials]) } else { self }
    }

    #[inline(always)]
    pub fn at(self, lane: usize) -> i32 {
        match self {
            Self::Same(value) => value.into(),
            Self::Lanes(lanes) => lanes[lane].into(),
        }
    }

    #[inline(always)]
    pub fn holds(self, lane: usize) -> bool {
        self.at(lane) != 0
    }
}

/// Lanes that start on a cache line, so that no vector straddles two.
#[derive(Clone, Default)]
pub struct Aligned<T> {
    store: Vec<T>,
    start: usize,
}

impl<T: Lane> Aligned<T> {
    pub fn new(lanes: usize) -> Self {
        const LINE: usize = 64;
        let store = vec![T::default(); lanes + LINE];
        Self { start: store.as_ptr().align_offset(LINE).min(LINE), store }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.store[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.store[self.start..]
    }
}

//! The arithmetic of prediction. A float is taken as the integer that has its bits, so nothing is ever rounded.
//!
//! A number's *step* is how much it changed last time, and its *bend* how much that step differed from the one before.
//! The *residual* is the new step less the predicted one.

/// A signed integer of 4 or 8 bytes, whose sums wrap round.
pub trait Number: Copy + Default {
    const BYTES: usize;
    fn read(piece: &[u8], offset: u32) -> Self;
    fn write(self, piece: &mut [u8], offset: u32);
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// Smooth motion bends less than it moves, and goes on as a parabola. Noise or a jump is best left where it is.
    fn predicted_step(step: Self, bend: Self) -> Self;
    /// Turns 0, -1, 1, -2 into 0, 1, 2, 3, so that a small residual has zeros in its high bytes.
    fn zigzag(self) -> Self;
    fn unzigzag(self) -> Self;
    /// The number that has the low ones of these bits.
    fn from_bits(bits: u64) -> Self;
}

macro_rules! number {
    ($signed:ty, $unsigned:ty) => {
        impl Number for $signed {
            const BYTES: usize = size_of::<Self>();

            #[inline(always)]
            fn read(piece: &[u8], offset: u32) -> Self {
                let bytes = &piece[offset as usize..offset as usize + Self::BYTES];
                Self::from_le_bytes(bytes.try_into().expect("the range has that size"))
            }

            #[inline(always)]
            fn write(self, piece: &mut [u8], offset: u32) {
                piece[offset as usize..offset as usize + Self::BYTES].copy_from_slice(&self.to_le_bytes());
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
            fn predicted_step(step: Self, bend: Self) -> Self {
                std::hint::select_unpredictable(bend.unsigned_abs() < step.unsigned_abs(), step.plus(bend), 0)
            }

            #[inline(always)]
            fn zigzag(self) -> Self {
                (self << 1) ^ (self >> (Self::BITS - 1))
            }

            #[inline(always)]
            fn unzigzag(self) -> Self {
                (self as $unsigned >> 1) as Self ^ -(self & 1)
            }

            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    };
}

number!(i32, u32);
number!(i64, u64);

//! Numbers that look random, and are the same for a seed everywhere.

#[derive(Clone)]
pub struct Rng(pub u64);

impl Rng {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    /// A cell of a square grid that starts at (0, 0).
    #[allow(dead_code, reason = "only games use it")]
    pub fn cell(&mut self, side: usize) -> bevy_courser::Cell {
        [(); 2].map(|()| self.below(side) as i32).into()
    }
}

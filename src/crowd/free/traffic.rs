//! Which ways the routes of discs run through each block of cells, now and a few steps on.
//!
//! Those who will meet a stream bear right long before they see it, so lanes form. The blocks wrap
//! round at the edges, so their number goes by the discs and not by the map.

use glam::Vec2;

use super::body::Body;

/// The side of a block, in cells.
const BLOCK: f32 = 4.0;

/// A point of a route, and the way that it runs there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Passage {
    pub point: Vec2,
    pub way: Vec2,
}

#[derive(Default)]
pub(super) struct Traffic {
    /// For each block, how much goes toward +X, +Y, −X and −Y, in 16ths of an agent.
    blocks: Vec<[u16; 4]>,
    /// The blocks in each row and column: a power of two.
    side: i32,
}

#[inline]
fn parts(way: Vec2) -> [f32; 4] {
    [way.x, way.y, -way.x, -way.y].map(|it| it.max(0.0))
}

impl Traffic {
    pub fn count(&mut self, bodies: &[Body]) {
        self.side = bodies.len().isqrt().next_power_of_two().max(32) as i32;
        self.blocks.clear();
        self.blocks.resize(self.side.pow(2) as usize, [0; 4]);
        for body in bodies.iter().filter(|it| !it.is_idle) {
            for Passage { point, way } in
                [Passage { point: body.middle, way: body.way }, body.ahead]
            {
                let block = self.block(point, body.floor);
                for (count, part) in self.blocks[block].iter_mut().zip(parts(way)) {
                    *count = count.saturating_add((16.0 * part) as u16);
                }
            }
        }
    }

    #[inline]
    fn block(&self, point: Vec2, floor: i32) -> usize {
        let block = (point / BLOCK).as_ivec2();
        let [x, y] =
            [block.x, block.y].map(|it| it.wrapping_add(floor.wrapping_mul(37)) & (self.side - 1));
        (y * self.side + x) as usize
    }

    /// About how many come the other way.
    #[inline]
    pub fn against(&self, Passage { point, way }: Passage, floor: i32) -> f32 {
        let counts = self.blocks[self.block(point, floor)];
        counts
            .into_iter()
            .zip(parts(-way))
            .map(|(count, part)| f32::from(count) * part * part)
            .sum::<f32>()
            / 16.0
    }
}

//! A profile as plain data.

use bevy_courser::{Corners, Moves};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vertical {
    ByLinks,
    Flying,
    VoxelSteps { up: i32, down: i32 },
}

/// Costs, weights and heights are in hundredths, and a cost of `None` is blocked.
#[derive(Clone, Debug)]
pub struct Unit {
    /// Its moves, unless it has custom ones.
    pub named: Moves,
    pub custom: Option<Vec<(i32, i32)>>,
    pub size: i32,
    pub headroom: i32,
    pub vertical: Vertical,
    pub terrains: [Option<u64>; 5],
    pub barriers: [Option<u64>; 4],
    pub links: [Option<u64>; 3],
    pub weights: [u64; 2],
    /// In 120ths of a step.
    pub diagonal: Option<u64>,
    /// Likewise, for one offset.
    pub move_cost: Option<((i32, i32), u64)>,
    /// Up, and down.
    pub climb: Option<(i64, i64)>,
    pub eye_height: i64,
    /// A terrain that is opaque or transparent, whatever it costs.
    pub terrain_opacity: Option<(u8, bool)>,
    pub barrier_opacity: Option<(u8, bool)>,
}

impl Unit {
    pub fn moves(&self) -> Moves {
        self.custom.clone().map_or(self.named.clone(), |offsets| Moves::custom(offsets).unwrap())
    }

    pub fn is_four_way(&self) -> bool {
        self.custom.is_none() && self.named == Moves::Four
    }

    pub fn is_eight_way(&self) -> bool {
        self.custom.is_none() && matches!(self.named, Moves::Eight(_))
    }

    pub fn corners(&self) -> Corners {
        match self.named {
            Moves::Eight(corners) if self.custom.is_none() => corners,
            _ => Corners::Avoid,
        }
    }

    /// Its level moves.
    pub fn offsets(&self, on_hexes: bool) -> Vec<(i32, i32)> {
        let squared_lengths: &[i32] = match (&self.named, on_hexes) {
            (Moves::Knight, false) => &[5],
            (Moves::Knight, true) => &[7],
            (Moves::Eight(_), false) => &[1, 2],
            _ => &[1],
        };
        let near = (-3..=3).flat_map(|x| (-3..=3).map(move |y| (x, y)));
        let is_move = |&(x, y): &(i32, i32)| {
            squared_lengths.contains(&(x * x + y * y + if on_hexes { x * y } else { 0 }))
        };
        self.custom.clone().unwrap_or_else(|| near.filter(is_move).collect())
    }

    pub fn finds_terrain_opaque(&self, terrain: u8) -> bool {
        let listed = self.terrain_opacity.filter(|it| it.0 == terrain);
        listed.map_or(self.terrains[usize::from(terrain)].is_none(), |it| it.1)
    }

    pub fn finds_barrier_opaque(&self, barrier: u8) -> bool {
        const FENCE: u8 = 1;
        self.barrier_opacity.filter(|it| it.0 == barrier).map_or(barrier != FENCE, |it| it.1)
    }
}

//! Where a unit can stand, and what each of its moves costs.

use bevy_courser::Corners;

use super::{PLAIN, STRAIGHT, Spot, Unit, Vertical, World};

const DIAGONAL: u64 = 1393 * 24;
const CUBE_DIAGONAL: u64 = 1706 * 24;
/// The price of a hundredth of plain ground.
const HUNDREDTH: u64 = PLAIN / 100;

/// The price of the barriers on a way, or `None` if there is no such way.
type Toll = Option<u64>;

/// One unit in one world.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub world: &'a World,
    pub unit: &'a Unit,
    pub avoided: &'a [Spot],
}

fn raised((x, y, floor): Spot, floors: i32) -> Spot {
    (x, y, floor + floors)
}

impl Rules<'_> {
    pub fn footprint(self, at: Spot) -> Vec<Spot> {
        let (frame, size) = (self.world.frame, self.unit.size);
        let on_hexes = frame.stagger.is_some();
        let span = || if on_hexes { -(size / 2)..=size / 2 } else { (1 - size) / 2..=size / 2 };
        let square = span().flat_map(|x| span().map(move |y| (x, y)));
        let offsets = square.filter(|(x, y)| !on_hexes || (x + y).abs() <= size / 2);
        offsets.map(|offset| frame.shifted(at, offset)).collect()
    }

    pub fn terrain_price(self, spot: Spot) -> Option<u64> {
        Some(self.unit.terrains[usize::from(self.world.terrain(spot)?)]? * HUNDREDTH)
    }

    /// The price of the greatest surcharge under the unit.
    fn surcharge(self, at: Spot) -> u64 {
        let hundredths = |spot| {
            let layers = (0..).zip(self.unit.weights);
            let sum: u64 =
                layers.map(|(it, weight)| weight * self.world.layer_value(it, spot)).sum();
            ((sum + 50) / 100).min(100_000)
        };
        self.footprint(at).into_iter().map(hundredths).max().unwrap() * HUNDREDTH
    }

    /// For one cell, from one side to the other.
    pub fn barrier_toll(self, from: Spot, to: Spot) -> Toll {
        let Some(&kind) = self.world.barriers.get(&(from, to)) else { return Some(0) };
        Some(self.unit.barriers[usize::from(kind)]? * HUNDREDTH)
    }

    /// For one cell.
    pub fn manages_slope(self, from: Spot, to: Spot) -> bool {
        let rise = self.world.height(to) - self.world.height(from);
        self.unit.climb.is_none_or(|(up, down)| (-down..=up).contains(&rise))
    }

    /// Whether there is room for the unit, with or without anything to stand on.
    fn fits(self, at: Spot) -> bool {
        let (frame, under) = (self.world.frame, self.footprint(at));
        let has_room = |&spot: &Spot| {
            let mut above = (1..self.unit.headroom).map(|floors| raised(spot, floors));
            self.terrain_price(spot).is_some()
                && !self.avoided.contains(&spot)
                && above.all(|it| !frame.contains(it) || self.terrain_price(it).is_some())
        };
        let crosses = |a, b| self.barrier_toll(a, b).is_some() && self.manages_slope(a, b);
        let is_astride = |&a: &Spot| {
            let mut beside = frame.sides().iter().map(|&side| frame.shifted(a, side));
            beside.any(|b| under.contains(&b) && !crosses(a, b) && !crosses(b, a))
        };
        under.iter().all(has_room) && !under.iter().any(is_astride)
    }

    pub fn can_stand(self, at: Spot) -> bool {
        let is_solid = |terrain: u8| {
            self.unit.terrains[usize::from(terrain)].is_none()
                && self.unit.finds_terrain_opaque(terrain)
        };
        let is_supported = |&spot: &Spot| self.world.terrain(raised(spot, -1)).is_none_or(is_solid);
        let needs_support = matches!(self.unit.vertical, Vertical::VoxelSteps { .. });
        self.fits(at) && (!needs_support || self.footprint(at).iter().any(is_supported))
    }

    /// The whole unit crosses a side, on the level or between floors.
    fn cross(self, from: Spot, to: Spot) -> Toll {
        let before = self.footprint(from);
        before.iter().zip(self.footprint(to)).try_fold(0, |most, (&a, b)| {
            let toll = self.barrier_toll(a, b)?;
            Some(if before.contains(&b) { most } else { most.max(toll) })
        })
    }

    fn climbs(self, from: Spot, to: Spot) -> bool {
        let mut pairs = self.footprint(from).into_iter().zip(self.footprint(to));
        pairs.all(|(a, b)| self.manages_slope(a, b))
    }

    /// Joins the two ways round a corner. `is_clear` tells of a way's middle, which a squeeze ignores.
    pub fn round_corner(
        self,
        middles: [Spot; 2],
        is_clear: impl Fn(Spot) -> bool,
        toll: impl Fn(Spot) -> Toll,
    ) -> Toll {
        let corners = self.unit.corners();
        let [a, b] =
            middles.map(|it| toll(it).filter(|_| corners == Corners::Squeeze || is_clear(it)));
        if corners == Corners::Avoid { Some(a?.max(b?)) } else { a.into_iter().chain(b).min() }
    }

    /// A move on one floor, whatever is at its ends.
    fn level(self, from: Spot, to: Spot) -> Toll {
        let (frame, offset) = (self.world.frame, self.world.frame.offset(from, to));
        if !self.climbs(from, to) {
            None
        } else if frame.is_diagonal(offset) {
            self.round_corner(
                [(to.0, from.1, from.2), (from.0, to.1, from.2)],
                |flank| self.can_stand(flank) && self.climbs(from, flank) && self.climbs(flank, to),
                |flank| Some(self.cross(from, flank)? + self.cross(flank, to)?),
            )
        } else if frame.touches(offset) {
            self.cross(from, to)
        } else {
            Some(0)
        }
    }

    fn slant(self, from: Spot, to: Spot) -> Toll {
        let (beside, over) = ((to.0, to.1, from.2), (from.0, from.1, to.2));
        let toll = |middle| {
            if middle == beside {
                Some(self.level(from, beside)? + self.cross(beside, to)?)
            } else {
                Some(self.cross(from, over)? + self.level(over, to)?)
            }
        };
        self.round_corner([beside, over], |middle| self.can_stand(middle), toll)
    }

    fn voxel_step(self, from: Spot, to: Spot) -> Toll {
        let top = from.2.max(to.2);
        let up = (from.2..=top).map(|floor| (from.0, from.1, floor));
        let down = (to.2..=top).rev().map(|floor| (to.0, to.1, floor));
        let way: Vec<_> = up.chain(down).collect();
        let part = |a: Spot, b: Spot| if a.2 == b.2 { self.level(a, b) } else { self.cross(a, b) };
        way.windows(2).map(|it| part(it[0], it[1]).filter(|_| self.fits(it[1]))).sum()
    }

    /// Each move's far end and length, whatever is in the way.
    fn lengths(self, from: Spot) -> Vec<(Spot, u64)> {
        let (frame, unit) = (self.world.frame, self.unit);
        let diagonal = unit.diagonal.map_or(DIAGONAL, |cost| cost * STRAIGHT / 120);
        let slant = diagonal.saturating_sub(STRAIGHT);
        let mut moves = Vec::new();
        if unit.vertical == Vertical::Flying {
            moves.extend([1, -1].map(|rise| (raised(from, rise), STRAIGHT)));
        }
        for offset in unit.offsets(frame.stagger.is_some()) {
            let (to, is_diagonal) = (frame.shifted(from, offset), frame.is_diagonal(offset));
            let length = match unit.move_cost {
                Some((priced, cost)) if priced == offset => cost * STRAIGHT / 120,
                _ if is_diagonal => diagonal,
                _ => STRAIGHT,
            };
            moves.push((to, length));
            match unit.vertical {
                Vertical::Flying if unit.is_eight_way() => {
                    let is_cubic = is_diagonal && unit.diagonal.is_none();
                    let extra = if is_cubic { CUBE_DIAGONAL - DIAGONAL } else { slant };
                    moves.extend([1, -1].map(|rise| (raised(to, rise), length + extra)));
                }
                Vertical::VoxelSteps { up, down } if frame.sides().contains(&offset) => {
                    for rise in (-down..=up).filter(|&rise| rise != 0) {
                        moves.push((
                            raised(to, rise),
                            length + slant * u64::from(rise.unsigned_abs()),
                        ));
                    }
                }
                _ => {}
            }
        }
        moves
    }

    /// Each legal move from a cell that it stands on, and its cost.
    pub fn moves(self, from: Spot) -> Vec<(Spot, u64)> {
        let priced = |(to, length): (Spot, u64)| {
            let toll = match self.unit.vertical {
                _ if to.2 == from.2 => self.level(from, to),
                Vertical::Flying if (to.0, to.1) == (from.0, from.1) => self.cross(from, to),
                Vertical::Flying => self.slant(from, to),
                _ => self.voxel_step(from, to),
            }?;
            let terrain =
                self.footprint(to).into_iter().filter_map(|it| self.terrain_price(it)).max()?;
            Some((to, length * (terrain + self.surcharge(to)) + STRAIGHT * toll))
        };
        self.lengths(from)
            .into_iter()
            .filter(|it| self.can_stand(it.0))
            .filter_map(priced)
            .collect()
    }

    /// Likewise each link.
    pub fn links(self, from: Spot) -> Vec<(Spot, u64)> {
        let usable = self.world.links.iter().filter(|(it, _)| it.0 == from && self.can_stand(it.1));
        let priced = |(&(_, to, kind), cost): (&(Spot, Spot, u8), &u64)| {
            let factor = self.unit.links[usize::from(kind)]?;
            let price = ((cost * HUNDREDTH * factor + 50) / 100).max(1);
            Some((to, STRAIGHT * (price + self.surcharge(to))))
        };
        usable.filter_map(priced).collect()
    }
}

//! The walls around a disc, as the step rule has them.
//!
//! A side of a cell is *free* if it can be walked across both ways, for nothing and without the
//! game's help. Any other is a wall, which only a step of a route can cross. A corner that not all
//! the sides around it leave free is a *post*.
//!
//! A wide unit is on the cells of its clearance map, so here every disc fits in one cell.

use glam::{IVec2, Vec2};

use super::flat;
use crate::{
    agent::{AgentState, handed_over},
    geometry::{Cell, Moves, Shape, Step, StepKind},
    graph::MoveMasks,
    index::{IndexedMap, ViewRef},
};

/// What a profile's size adds to the radius that one cell has room for.
#[inline]
pub(super) fn beyond_cell(size: u32, shape: Shape) -> f32 {
    // Each ring of hexes has notches.
    if shape == Shape::Square { (size - 1) as f32 / 2.0 } else { (size / 2) as f32 * 0.65 }
}

/// How far the point of a disc keeps from walls. It leaves a little play in a corridor that it just fits.
#[inline]
pub(super) fn clearance(radius: f32, size: u32, shape: Shape) -> f32 {
    (radius - beyond_cell(size, shape)).clamp(0.05, 0.495)
}

#[derive(Clone, Copy)]
pub(super) struct Side {
    pub axial: IVec2,
    pub normal: Vec2,
    /// From the cell's centre to the corner between this side and the next.
    pub corner: Vec2,
}

/// The sides of a cell, in order.
#[derive(Clone, Default)]
pub(super) struct Outline(pub Vec<Side>);

impl Outline {
    pub fn of(shape: Shape) -> Self {
        let offsets = Moves::Four.offsets(shape);
        let normal =
            |axial| shape.centre(shape.shift(Cell::ZERO, axial)) - shape.centre(Cell::ZERO);
        let side = |(&axial, &next): (&IVec2, &IVec2)| {
            let (normal, next) = (normal(axial), normal(next));
            Side { axial, normal, corner: (normal + next) * 0.5 / (1.0 + normal.dot(next)) }
        };
        Self(offsets.iter().zip(offsets.iter().cycle().skip(1)).map(side).collect())
    }

    /// The sides that some bits stand for.
    #[inline]
    pub fn among(&self, mut bits: u8) -> impl Iterator<Item = &Side> {
        std::iter::from_fn(move || {
            let side = self.0.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(side)
        })
    }
}

/// Those of one cell, with a bit for each [`Side`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Walls {
    pub sides: u8,
    pub posts: u8,
}

/// A map as one disc finds it.
pub(super) struct Ground<'a> {
    pub view: ViewRef<'a>,
    pub outline: &'a Outline,
    avoided: &'a [Cell],
    /// Whether it has a move across every side. A knight has none.
    walks: bool,
    /// Whether an open cell is all that a step needs.
    is_plain: bool,
    /// Those of eight-way moves, whose bits are the sides and then the corners, if they tell all.
    masks: Option<&'a MoveMasks>,
}

impl<'a> Ground<'a> {
    #[inline]
    pub fn new(map: &'a IndexedMap, outline: &'a Outline, agent: &'a AgentState) -> Self {
        let (view, avoided) = (agent.view(map), agent.intent.options().avoided());
        let walks = matches!(view.profile.moves(), Moves::Four | Moves::Eight(_))
            || outline.0.iter().all(|side| view.moves.position(side.axial).is_some());
        let is_plain = !view.has_edges && !view.profile.has_crossings();
        let suits = is_plain && avoided.is_empty() && outline.0.len() == 4;
        let masks = view
            .kept()
            .filter(|it| suits && *it.profile.moves() == Moves::EIGHT)
            .and_then(|it| it.masks.as_deref());
        Self { view, outline, avoided, walks, is_plain, masks }
    }

    #[inline]
    pub fn centre(&self, cell: Cell) -> Vec2 {
        flat(self.view.map().centre(cell))
    }

    /// The cell beyond a side, if that is free.
    #[inline]
    pub fn across(&self, from: Cell, side: &Side) -> Option<Cell> {
        let to = self.view.shape().shift(from, side.axial);
        (self.walks
            && self.view.is_open(to)
            && self.view.keeps_off(to, self.avoided)
            && (self.is_plain || (self.is_gratis(from, to) && self.is_gratis(to, from))))
        .then_some(to)
    }

    fn is_gratis(&self, from: Cell, to: Cell) -> bool {
        let (view, step) = (&*self.view, Step { from, to, kind: StepKind::Walk });
        let is_untolled = |way: &crate::geometry::Move| {
            way.rise == 0
                && view.take_bare(way, from, |_| true) == Some((to, way.length * view.price(to)))
        };
        view.move_between([from, to]).is_some_and(is_untolled)
            && !(view.profile.has_crossings() && handed_over(view, step, None).is_some())
    }

    #[inline]
    pub fn walls(&self, cell: Cell) -> Walls {
        let Some((masks, node)) = self.masks.zip(self.view.bounds().node(cell)) else {
            return self.ask_step_rule(cell);
        };
        let legal = masks.at(node);
        let free = legal & 15;
        Walls { sides: free ^ 15, posts: !legal >> 4 & free & (free >> 1 | free << 3) }
    }

    #[inline(never)]
    fn ask_step_rule(&self, cell: Cell) -> Walls {
        let (sides, mut walls) = (&self.outline.0, Walls::default());
        let (count, mut beyond) = (sides.len(), [None; 6]);
        for (nth, side) in sides.iter().enumerate() {
            beyond[nth] = self.across(cell, side);
            walls.sides |= u8::from(beyond[nth].is_none()) << nth;
        }
        // Four squares meet at a corner, and three hexes.
        let turns: &[usize] = if count == 4 { &[1, 2] } else { &[2] };
        for nth in 0..count {
            if let Some((first, _)) = beyond[nth].zip(beyond[(nth + 1) % count]) {
                let round = turns
                    .iter()
                    .try_fold(first, |at, turn| self.across(at, &sides[(nth + turn) % count]));
                walls.posts |= u8::from(round.is_none()) << nth;
            }
        }
        walls
    }

    /// The nearest point to one in a cell, or one near it, that has some clearance from the walls.
    pub fn fit(&self, cell: Cell, point: Vec2, clearance: f32) -> Vec2 {
        let (walls, centre, mut point) = (self.walls(cell), self.centre(cell), point);
        for _ in 0..4 {
            match walls.around(self.outline, point - centre).find(|it| it.1 < clearance - 1e-4) {
                Some((toward, distance)) => point -= toward * (clearance - distance),
                None => break,
            }
        }
        point
    }

    /// Whether a step crosses only free sides, and passes no post.
    #[inline]
    pub fn is_free(&self, Step { from, to, kind }: Step) -> bool {
        let (way, sides) = (self.view.shape().offset(from, to), &self.outline.0);
        if let Some((masks, node)) =
            self.masks.zip(self.view.bounds().node(from)).filter(|_| kind == StepKind::Walk)
        {
            return self.view.moves.position(way).is_some_and(|via| masks.at(node) >> via & 1 == 1);
        }
        kind == StepKind::Walk && {
            let walls = self.walls(from);
            let is_side = |nth: usize| walls.sides >> (nth % sides.len()) & 1 == 0;
            match sides.iter().position(|side| side.axial == way) {
                Some(nth) => is_side(nth),
                None => (0..4).any(|nth| {
                    sides[nth].axial + sides[(nth + 1) % 4].axial == way
                        && is_side(nth)
                        && is_side(nth + 1)
                        && walls.posts >> nth & 1 == 0
                }),
            }
        }
    }

    /// Follows a line from a point of a cell for some `length`, over cells that it may `enter`. If
    /// it gets through, this gives the first post that it passes within a `clearance`, or else the first at all.
    #[expect(clippy::option_option, reason = "the two answer separate questions")]
    pub fn sweep(
        &self,
        (mut cell, from): (Cell, Vec2),
        (way, length): (Vec2, f32),
        clearance: f32,
        enters: impl Fn(Cell) -> bool,
    ) -> Option<Option<Vec2>> {
        let (mut centre, mut posts) = (self.centre(cell) - from, [None; 2]);
        for _ in 0..3 * (length as usize + 2) {
            let walls = self.walls(cell);
            for it in self.outline.among(walls.posts).map(|it| centre + it.corner) {
                if (0.0..length).contains(&way.dot(it)) {
                    posts[usize::from(way.perp_dot(it).abs() >= clearance)].get_or_insert(it);
                }
            }
            let (mut exit, mut distance) = (0, f32::MAX);
            for (nth, side) in self.outline.0.iter().enumerate() {
                let (gap, closing) = (0.5 + side.normal.dot(centre), side.normal.dot(way));
                if closing > 1e-6 && gap < distance * closing {
                    (exit, distance) = (nth, gap / closing);
                }
            }
            if distance >= length {
                break;
            }
            let side = &self.outline.0[exit];
            (cell, centre) = (self.view.shape().shift(cell, side.axial), centre + side.normal);
            if walls.sides >> exit & 1 == 1 || !enters(cell) {
                return None;
            }
        }
        Some(posts[0].or(posts[1]).map(|it| from + it))
    }
}

impl Walls {
    /// The direction of each from a point, which is measured from its cell's centre, and how far it is.
    #[inline]
    pub fn around(self, outline: &Outline, point: Vec2) -> impl Iterator<Item = (Vec2, f32)> {
        let sides =
            outline.among(self.sides).map(move |it| (it.normal, 0.5 - it.normal.dot(point)));
        sides.chain(outline.among(self.posts).map(move |it| {
            let distance = it.corner.distance(point);
            (
                if distance > 1e-6 {
                    (it.corner - point) / distance
                } else {
                    it.corner.normalize()
                },
                distance,
            )
        }))
    }
}

/// Where in each cell an agent can stand.
pub(crate) struct Room<'a> {
    map: &'a IndexedMap,
    agent: &'a AgentState,
    outline: Outline,
    /// `None` for one that keeps to the centres of cells.
    clearance: Option<f32>,
}

impl<'a> Room<'a> {
    pub fn new(map: &'a IndexedMap, agent: &'a AgentState, radius: Option<f32>) -> Self {
        let clearance = radius.map(|it| clearance(it, agent.profile(map).size(), map.shape()));
        Self { map, agent, outline: Outline::of(map.shape()), clearance }
    }

    /// The nearest such point to one in a cell.
    pub fn fit(&self, cell: Cell, point: Vec2) -> Vec2 {
        let ground = Ground::new(self.map, &self.outline, self.agent);
        self.clearance.map_or(ground.centre(cell), |clearance| ground.fit(cell, point, clearance))
    }
}

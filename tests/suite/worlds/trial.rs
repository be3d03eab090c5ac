//! A grid and the oracle's world, side by side through the same edits.

use bevy_courser::prelude::*;
use proptest::{prelude::*, test_runner::TestRunner};

use super::{
    generators::{Case, Keeping, Scale, cases},
    oracle::{Edit, Frame, Graph, Rules, Spot, Unit, Vertical, World},
};
use crate::{Rng, oracle::config};

pub struct Trial {
    pub frame: Frame,
    pub world: World,
    pub unit: Unit,
    pub graph: Graph,
    pub grid: Grid,
    pub profile: Profile,
    pub rng: Rng,
    keeping: Keeping,
}

/// Runs a check on so many cases: at first, and after each round of edits. What it keeps in its
/// `Memory` lasts for a case.
pub fn check<Memory: Default>(count: u32, check: impl Fn(&mut Trial, &mut Memory)) {
    check_at(Scale::Small, count, check);
}

/// The same, and then on a fifth as many worlds of several tiles.
pub fn check_with_tiles<Memory: Default>(count: u32, check: impl Fn(&mut Trial, &mut Memory)) {
    check_at(Scale::Small, count, &check);
    check_at(Scale::Tiles, count / 5, &check);
}

pub fn check_at<Memory: Default>(
    scale: Scale,
    count: u32,
    check: impl Fn(&mut Trial, &mut Memory),
) {
    let result = TestRunner::new(ProptestConfig { max_shrink_iters: 400, ..config(count) }).run(
        &cases(scale),
        |case| {
            let (mut trial, mut memory) = (Trial::new(&case), Memory::default());
            check(&mut trial, &mut memory);
            for edits in &case.changes {
                trial.apply(edits);
                check(&mut trial, &mut memory);
            }
            Ok(())
        },
    );
    // On one line, since the pretty form gives each coordinate its own.
    result.unwrap_or_else(|failure| panic!("{failure:?}"));
}

impl Trial {
    pub fn new(case: &Case) -> Self {
        let Case { frame, keeping, .. } = *case;
        let bounds = Bounds::new(frame.min, frame.size.0 as u32, frame.size.1 as u32).unwrap();
        let mut grid = Grid::from_fn(bounds, |_| Terrain::GROUND)
            .with_shape(frame.stagger.map_or(Shape::Square, Shape::Hex))
            .with_floors(frame.rows.unwrap_or(0) as u32);
        let (mut world, unit, profile) =
            (World::new(frame), case.unit.clone(), profile(&case.unit));
        for edit in &case.setup {
            world.apply(edit);
            apply(&mut grid, frame, edit);
        }
        match keeping {
            Keeping::Own => grid.set_profile(profile.clone()),
            Keeping::Kept => grid.keep_profile(&profile),
            Keeping::Unkept => {}
        }
        let graph = Graph::new(Rules { world: &world, unit: &unit, avoided: &[] });
        Self { frame, world, unit, graph, grid, profile, rng: Rng(case.seed), keeping }
    }

    fn apply(&mut self, edits: &[Edit]) {
        for edit in edits {
            self.world.apply(edit);
            apply(&mut self.grid, self.frame, edit);
        }
        self.graph = Graph::new(self.rules());
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules { world: &self.world, unit: &self.unit, avoided: &[] }
    }

    pub fn cells(&self, spots: &[Spot]) -> Vec<Cell> {
        spots.iter().map(|&spot| self.frame.cell(spot)).collect()
    }

    pub fn any_spot(&mut self) -> Spot {
        self.rng.pick(&self.frame.spots())
    }

    /// Nearly always one that the unit can stand on.
    pub fn likely_spot(&mut self) -> Spot {
        if self.graph.open.is_empty() || self.rng.one_in(16) {
            self.any_spot()
        } else {
            self.rng.pick(&self.graph.open)
        }
    }

    pub fn likely_spots(&mut self, most: i32) -> Vec<Spot> {
        (0..self.rng.between(1, most)).map(|_| self.likely_spot()).collect()
    }

    /// Some cells that are not under a unit at the start, and the graph without them.
    pub fn avoid_some(&mut self, start: Spot) -> (Vec<Spot>, Graph) {
        let mut avoided: Vec<_> = (0..self.rng.below(7)).map(|_| self.any_spot()).collect();
        avoided.retain(|spot| !self.rules().footprint(start).contains(spot));
        let graph = Graph::new(Rules { avoided: &avoided, ..self.rules() });
        (avoided, graph)
    }

    pub fn request(&self, start: Spot, goals: &[Spot]) -> Request {
        let request = match self.cells(goals)[..] {
            [goal] => Request::new(self.frame.cell(start), goal),
            ref goals => Request::nearest(self.frame.cell(start), goals.iter().copied()),
        };
        if self.keeping == Keeping::Own {
            request
        } else {
            request.with_profile(self.profile.clone())
        }
    }

    /// Builds all of an index, a part of one, or nothing.
    pub fn maybe_prepare(&mut self) {
        let landmarks = self.request((0, 0, 0), &[(0, 0, 0)]).with_heuristic(Heuristic::LANDMARKS);
        match self.rng.below(6) {
            0 => self.grid.prepare(),
            1 if self.keeping != Keeping::Unkept => self.grid.prepare_for(&landmarks),
            2 | 3 => self.grid.upkeep(&mut self.rng.pick(&[10, 200, 2000, 50_000])),
            _ => {}
        }
    }
}

pub fn decimal(hundredths: impl Into<i128>) -> f32 {
    hundredths.into() as f32 / 100.0
}

fn profile(unit: &Unit) -> Profile {
    let mut profile = Profile::new(unit.moves()).with_size(unit.size as u32).unwrap();
    let terrains = (0..).map(|id| Terrain(id).into()).zip(unit.terrains);
    let barriers = (0..).map(|id| Barrier(id).into()).zip(unit.barriers);
    let links = (0..).map(|id| LinkKind(id).into()).zip(unit.links);
    for (kind, cost) in terrains.chain(barriers).chain(links) {
        let kind: bevy_courser::Kind = kind;
        profile = match cost {
            Some(cost) => profile.with_cost(kind, decimal(cost)).unwrap(),
            None => profile.with_blocked(kind),
        };
    }
    for (layer, weight) in (0..).zip(unit.weights) {
        profile = profile.with_layer(CostLayer(layer), decimal(weight)).unwrap();
    }
    let terrain = unit.terrain_opacity.map(|(id, is_opaque)| (Terrain(id).into(), is_opaque));
    let barrier = unit.barrier_opacity.map(|(id, is_opaque)| (Barrier(id).into(), is_opaque));
    for (kind, is_opaque) in terrain.into_iter().chain(barrier) {
        let kind: bevy_courser::Kind = kind;
        profile =
            if is_opaque { profile.with_opaque(kind) } else { profile.with_transparent(kind) };
    }
    if let Some(cost) = unit.diagonal {
        profile = profile.with_diagonal_cost(cost as f32 / 120.0).unwrap();
    }
    if let Some((offset, cost)) = unit.move_cost {
        profile = profile.with_move_cost(offset, cost as f32 / 120.0).unwrap();
    }
    if let Some((up, down)) = unit.climb {
        profile = profile.with_climb(decimal(up), decimal(down)).unwrap();
    }
    profile = match unit.vertical {
        Vertical::ByLinks => profile,
        Vertical::Flying => profile.flying(),
        Vertical::VoxelSteps { up, down } => {
            profile.with_voxel_steps(up as u32, down as u32).unwrap()
        }
    };
    let profile = profile.with_headroom(unit.headroom as u32).unwrap();
    profile.with_eye_height(decimal(unit.eye_height)).unwrap()
}

fn apply(grid: &mut Grid, frame: Frame, edit: &Edit) {
    let link = |from, to, kind, cost: u64| {
        Link::new(frame.cell(from), frame.cell(to), decimal(cost)).unwrap().of_kind(LinkKind(kind))
    };
    match edit.clone() {
        Edit::Set(spot, terrain) => _ = grid.set(spot, Terrain(terrain)),
        Edit::Fill(a, b, terrain) => grid.fill(a, b, Terrain(terrain)),
        Edit::Cover(key, spots, terrain) => grid.cover(key, spots, Terrain(terrain)),
        Edit::Uncover(key) => grid.uncover(key),
        Edit::Barrier(a, b, kind) => grid.set_barrier(a, b, Barrier(kind)).unwrap(),
        Edit::Barriers(sides, kind) => {
            grid.set_barriers(sides.into_iter().map(|(a, b)| (a, b, Barrier(kind)))).unwrap();
        }
        Edit::OneWayBarrier(a, b, kind) => grid.set_one_way_barrier(a, b, Barrier(kind)).unwrap(),
        Edit::RemoveBarrier(a, b) => grid.remove_barrier(a, b),
        Edit::Height(spot, height) => grid.set_height(spot, decimal(height)).unwrap(),
        Edit::Heights(spots, height) => {
            let of = |spot| if spots.contains(&spot) { decimal(height) } else { 0.0 };
            grid.set_heights(&frame.spots().into_iter().map(of).collect::<Vec<_>>()).unwrap();
        }
        Edit::Layer(layer, values) => {
            let values = values.into_iter().map(decimal).cycle().take(grid.bounds().area());
            grid.set_layer(CostLayer(layer), &values.collect::<Vec<_>>()).unwrap();
        }
        Edit::LayerCells(layer, cells) => {
            let cells = cells.into_iter().map(|(spot, value)| (spot, decimal(value)));
            grid.set_layer_cells(CostLayer(layer), cells).unwrap();
        }
        Edit::ClearLayer(layer) => grid.clear_layer(CostLayer(layer)),
        Edit::AddLinks(ends, kind, cost) => {
            grid.add_links(ends.into_iter().map(|(from, to)| link(from, to, kind, cost))).unwrap();
        }
        Edit::RemoveLink(from, to, kind) => grid.remove_links([link(from, to, kind, 100)]),
        Edit::Unlink(from, to) => grid.unlink(from, to),
    }
}

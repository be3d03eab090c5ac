//! Discs that walk at any angle, and never overlap.
//!
//! They move one at a time, each only into room that is free, so no overlap has to be undone. As in
//! PIBT, one that is in the way of another with more right is pushed aside, and inherits that right.
//!
//! Its constants were tuned on the `free` benchmark.
//!
//! In each tick the caller [adds](FreeCrowd::add) every agent, has the crowd
//! [resolve](FreeCrowd::resolve) their moves, and then [applies](FreeCrowd::apply) those.
//!
//! - [`course`] keeps an agent on its route, and picks a point to head for within its [`walls`].
//! - [`drive`] turns that into a velocity, which [`swerving`] bends round those ahead and their [`traffic`].
//! - [`contacts`] fits it in among the [`neighbours`], by [`pushing`] and by [`half_planes`].
//! - [`tracking`] puts the result into the agent.
//! - [`trip`] tells whether it gets on, and [`detours`] finds it another way.
//! - [`arrival`] tells when it is there, and [`rest`] what it does then.

mod arrival;
mod body;
mod contacts;
mod course;
mod detours;
mod disc;
mod drive;
mod half_planes;
mod neighbours;
mod pushing;
mod rest;
mod swerving;
mod tracking;
mod traffic;
mod trip;
mod walls;

use glam::Vec2;
use rustc_hash::FxHashMap;

use self::{
    arrival::Gathering, body::Body, contacts::Contacts, neighbours::Neighbours, traffic::Traffic,
    walls::Outline,
};
pub(crate) use self::{
    disc::{Disc, Limits},
    walls::Room,
};
use super::right_of_way::{Mobility, Precedence};
use crate::{
    agent::{AgentId, AgentState, Point, RequestQueue},
    geometry::{Cell, Corners, Moves, Shape, Step},
    index::IndexedMap,
    map::{LinkKind, Profile, Revision},
    route::Route,
};

/// The furthest that a disc moves at once, in cells. It can then meet only the walls around its own cell.
const LONGEST_MOVE: f32 = 0.4;
/// A tick is cut into at most so many such moves.
const MOST_MOVES: f32 = 8.0;

/// One free agent, and what the game allows it in this tick.
pub(crate) struct Walker<'a> {
    pub id: AgentId,
    pub state: &'a mut AgentState,
    pub disc: &'a mut Disc,
    pub route: Option<&'a Route>,
    pub limits: Limits,
    pub terrain_sets_pace: bool,
    /// Whether its goal is an entity, so that to touch what stands there is to arrive.
    pub is_chasing: bool,
    pub precedence: Precedence,
    pub mobility: Mobility,
    /// How many steps' time it may make no progress before it is stuck.
    pub patience: u32,
    /// Where the game has it, if the game moves it. Its velocity is then only advice.
    pub found: Option<(Cell, Point)>,
}

/// What has become of an agent in one move.
pub(crate) enum Outcome {
    /// With whether it is as near as it asked.
    Arrived(bool),
    Stuck,
    TookLink(Step, LinkKind),
}

/// What a crowd reads and writes in one move, besides itself and its agents.
pub(crate) struct Setting<'a> {
    pub map: &'a IndexedMap,
    pub queue: &'a mut RequestQueue,
    pub seconds: f32,
}

/// The free agents of one grid. All that lasts from one move to the next is in their [`Disc`]s.
#[derive(Default)]
pub(crate) struct FreeCrowd {
    outline: Outline,
    revision: Option<Revision>,
    is_edited: bool,
    bodies: Vec<Body>,
    neighbours: Neighbours,
    traffic: Traffic,
    /// The squared radii of those that have settled at each goal, in 65,536ths.
    settled: FxHashMap<Gathering, u64>,
}

/// The rest is made afresh in each move.
impl Clone for FreeCrowd {
    fn clone(&self) -> Self {
        Self { outline: self.outline.clone(), revision: self.revision, ..Self::default() }
    }
}

impl FreeCrowd {
    /// How many moves a tick takes, if the quickest covers so many cells in it.
    pub fn moves_for(cells: f32) -> u32 {
        (cells / LONGEST_MOVE).ceil().clamp(1.0, MOST_MOVES) as u32
    }

    pub fn begin(&mut self, map: &IndexedMap) {
        let revision = Some(map.journal().revision());
        self.is_edited = std::mem::replace(&mut self.revision, revision) != revision;
        if self.is_edited {
            self.outline = Outline::of(map.shape());
        }
        self.bodies.clear();
        self.settled.clear();
    }

    /// Takes in what an agent wants. Its place among those added is its number.
    #[inline]
    pub fn add(&mut self, walker: &mut Walker, setting: &mut Setting) -> Option<Outcome> {
        let outcome = walker.prepare(&self.outline, self.is_edited, setting);
        let body = walker.body(setting);
        if let Some(gathering) = body.gathering.filter(|_| body.is_idle) {
            *self.settled.entry(gathering).or_default() += (body.radius.powi(2) * 65536.0) as u64;
        }
        self.bodies.push(body);
        outcome
    }

    /// Takes in an agent that keeps to cells, and takes no notice of discs.
    pub fn add_solid(&mut self, agent: &AgentState, map: &IndexedMap, seconds: f32) {
        let (size, pose) = (agent.profile(map).size(), &agent.pose);
        let velocity = (pose.point() - pose.point_during_tick(0.0)).truncate().truncate() / seconds;
        let middle = pose.point() + map.shape().unit_offset(size).extend(0.0).extend(0.0);
        self.bodies.push(Body::unstoppable(agent.order, middle, size as f32 / 2.0 - 0.1, velocity));
    }

    pub fn resolve(&mut self, seconds: f32) {
        self.neighbours.sort(&self.bodies, seconds);
        self.traffic.count(&self.bodies);
        let mut contacts = Contacts::default();
        for place in 0..self.bodies.len() {
            let own = &self.neighbours.all[place];
            if self.bodies[own.number as usize].looks {
                self.bodies[own.number as usize].swerve = self.swerve(own);
            }
            self.move_body(place, seconds, &mut contacts);
        }
    }

    /// Moves the agent with some number.
    #[inline]
    pub fn apply(
        &self,
        number: usize,
        walker: &mut Walker,
        setting: &mut Setting,
    ) -> Option<Outcome> {
        let body = &self.bodies[number];
        walker.take_move(body, &self.outline, setting);
        walker.review_trip(body, self, setting)
    }
}

/// The profile that gives a disc room, and takes it past no corner, if that is not the one given.
pub(crate) fn profile_for(radius: f32, profile: &Profile, shape: Shape) -> Option<Profile> {
    let is_roomy = |&size: &u32| walls::beyond_cell(size, shape) + 0.5 >= radius;
    let size = (profile.size()..Profile::MAX_SIZE).find(is_roomy).unwrap_or(Profile::MAX_SIZE);
    let cuts = profile.moves().corners() != Corners::Avoid;
    let moves = || if cuts { Moves::EIGHT } else { profile.moves().clone() };
    (cuts || size != profile.size())
        .then(|| profile.clone().with_moves(moves()).with_size(size).ok())?
}

#[inline]
fn flat(point: Point) -> Vec2 {
    Vec2::new(point.x, point.y)
}

//! The same game plays out alike on any number of threads, and from one release to the next.

use std::process::Command;

use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use super::*;
use crate::Rng;

/// What [`play`] gives for each seed. Only a change that is meant to alter how games play out may
/// change these, and CHANGELOG.md must then say so.
#[cfg(not(bevy_0_20))]
const PINNED: [u64; 3] = [0x3e5d_c7df_963c_f4df, 0xe17b_a910_8132_268d, 0xe859_0290_8a88_251b];
/// Agents that tie are served in the order of Bevy's queries, and smoothed lines are rounded by
/// `glam`. Both differ between versions.
#[cfg(bevy_0_20)]
const PINNED: [u64; 3] = [0x35ae_75aa_5e13_9df4, 0x4a2d_aff4_a50e_b8ac, 0x1aeb_b587_6eab_7142];
const TICKS: u32 = 2400;
const SIDE: usize = 64;
const MUD: Terrain = Terrain(2);
const THREADS: &str = "COURSER_TEST_THREADS";

/// FNV-1a, because the standard hasher may change with Rust's version.
struct Fnv(u64);

impl Fnv {
    fn add(&mut self, bytes: impl IntoIterator<Item = u8>) {
        for byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
}

struct Script {
    game: Game,
    rng: Rng,
    agents: Vec<Entity>,
    crates: Vec<Entity>,
    field: Entity,
}

impl Script {
    /// A town of squares, of squares with mud, or of hexes, with 240 agents of every kind.
    fn new(seed: u64) -> Self {
        let mut rng = Rng(seed);
        let mut grid = Grid::new(SIDE as u32, SIDE as u32);
        for nth in 0..40 {
            let (corner, terrain) =
                (rng.cell(SIDE), if nth % 4 == 0 { MUD } else { Terrain::WALL });
            grid.fill(corner, corner + Cell::new(corner.y % 9, corner.x % 4), terrain);
        }
        let muddy = Profile::default().with_cost(MUD, 2.5).unwrap();
        let grid = match seed % 3 {
            0 => grid,
            1 => grid.with_profile(muddy.clone()),
            _ => grid.with_shape(Shape::Hex(Stagger::OddRows)),
        };
        let mut game = Game::with(grid, CourserPlugin::default().with_budget(30_000));
        let field = game.app.world_mut().spawn(FlowField::toward([rng.cell(SIDE)])).id();
        let profiles = [
            Moves::Four.into(),
            Moves::Knight.into(),
            Moves::Eight(Corners::Cut).into(),
            Profile::default().with_size(2).unwrap(),
            muddy,
        ];
        let spawn = |nth: usize| {
            let mut agent = Agent::new([6.0, 11.0, 20.0, 70.0][rng.below(4)]);
            (agent.smooth, agent.terrain_sets_pace) = (rng.below(5) == 0, rng.below(3) == 0);
            let agent = game.spawn(rng.cell(SIDE), agent);
            if let Some(profile) = profiles.get(rng.below(12)) {
                game.agent(agent).insert(profile.clone());
            }
            if !nth.is_multiple_of(3) {
                game.agent(agent).insert(Solid::with_patience(8));
            }
            agent
        };
        Self { agents: (0..240).map(spawn).collect(), crates: Vec::new(), game, rng, field }
    }

    fn give_an_order(&mut self) {
        let [agent, other] = [(); 2].map(|()| self.agents[self.rng.below(self.agents.len())]);
        let [here, there] = [(); 2].map(|()| self.rng.cell(SIDE));
        let place = Transform::from_translation(self.game.nav().position(here));
        let mut agent = self.game.agent(agent);
        match self.rng.below(64) {
            0 => agent.insert(Paused),
            1 => agent.insert(Pinned),
            2 => agent.insert(StepsLeft(3)),
            3 => agent.insert(Avoid(vec![here, there])),
            4 => agent.insert(place),
            5 => agent.remove::<Goal>(),
            6 => agent.insert(Waypoints::once([Goal::at(here), Goal::at(there)])),
            7 => agent.insert(Heuristic::LANDMARKS),
            8 => agent.insert(Goal::entity(other).next_to()),
            9..12 => agent.insert(Goal::flow(self.field)),
            12..15 => agent.insert(Goal::nearest([here, there])),
            15..18 => agent.insert(Goal::at(here).within(3).or_closest()),
            18..22 => agent.insert(Goal::at((32, 32)).or_closest()),
            22..38 => agent.remove::<(Paused, Pinned, StepsLeft, Avoid, Heuristic)>(),
            _ => agent.insert(Goal::at(here)),
        };
    }

    fn edit_the_map(&mut self) {
        let [here, there] = [(); 2].map(|()| self.rng.cell(SIDE));
        match self.rng.below(40) {
            0 => _ = self.game.nav_mut().link(here, there, 2.0),
            1 | 2 => {
                let first = self.game.nav().links().next();
                if let Some(link) = first {
                    self.game.nav_mut().unlink(link.from, link.to);
                }
            }
            3..7 => {
                let place = Transform::from_translation(self.game.nav().position(here));
                let obstacle = (Obstacle::default().with_size(2, 3), place);
                self.crates.push(self.game.app.world_mut().spawn(obstacle).id());
            }
            7..11 if !self.crates.is_empty() => self.game.agent(self.crates.remove(0)).despawn(),
            _ => _ = self.game.nav_mut().set(here, Terrain([0, 0, 1, 2][self.rng.below(4)])),
        }
    }
}

/// Hashes every position, status and event of a game in which indexes are built and lost.
fn play(seed: u64) -> u64 {
    let (mut script, mut hash) = (Script::new(seed), Fnv(0xcbf2_9ce4_8422_2325));
    let bytes = |game: &Game| game.nav().index(game.nav().profile()).unwrap().bytes();
    let (bare, mut indexed) = (bytes(&script.game), false);
    for tick in 0..TICKS {
        (0..4).for_each(|_| script.give_an_order());
        if tick % 800 < 120 {
            script.edit_the_map();
        }
        let game = &mut script.game;
        game.run(1);
        indexed |= bytes(game) > 2 * bare;
        for &agent in &script.agents {
            let (position, journey) = (game.position(agent), game.journey(agent));
            hash.add(position.to_array().into_iter().flat_map(f32::to_le_bytes));
            hash.add(journey.remaining().in_steps().to_le_bytes());
            hash.add([u8::from(journey.status() == Status::Following)]);
        }
    }
    let Script { game, agents, .. } = script;
    for (tick, agent, told) in game.log() {
        hash.add(format!("{tick} {:?} {told:?}", agents.iter().position(|it| it == agent)).bytes());
    }
    assert!(indexed, "the game should be long enough to build an index");
    for told in [Told::Arrived, Told::Rerouted, Told::Stuck] {
        assert!(game.count(told) > 20, "too few of {told:?} for the hash to mean much");
    }
    hash.0
}

/// Bevy's task pool is made once in a process, so this runs itself in a new one for each count.
#[test]
fn long_games_have_their_pinned_hashes_on_one_thread_and_on_several() {
    if let Ok(threads) = std::env::var(THREADS) {
        ComputeTaskPool::get_or_init(|| {
            TaskPoolBuilder::new().num_threads(threads.parse().unwrap()).build()
        });
        return assert_eq!([0, 1, 2].map(play), PINNED);
    }
    for threads in ["1", "5"] {
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again.arg("have_their_pinned_hashes").env(THREADS, threads).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains("1 passed"), "on {threads} threads: {printed}");
    }
}

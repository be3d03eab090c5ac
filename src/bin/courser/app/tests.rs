//! The whole interface without a window: real clicks and keys, with widgets found by label.

mod monkey;

use std::{
    thread,
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_courser::{Algorithm, prelude::*};
use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use clap::ValueEnum;
use egui_kittest::{Harness, kittest::Queryable};

use super::{
    board::{
        gallery::Demo,
        generate::{Kind, Recipe},
        nav_mut,
    },
    canvas::camera::MapCamera,
    lab::{
        benchmark::{Benchmark, QUERIES},
        playback::Playback,
        traces::{TracedSearch, Traces},
    },
    pieces::Piece,
    setup::{Mode, Setup},
};

pub struct User(pub Harness<'static, App>);

impl User {
    pub fn opens(scene: Demo) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, super::model))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
        scene.board().open(app.world_mut());
        let frame = |ui: &mut egui::Ui, app: &mut App| {
            app.update();
            super::screen::show(ui, app.world_mut());
        };
        let mut user =
            Self(Harness::builder().with_size([1024.0, 800.0]).build_ui_state(frame, app));
        user.0.run_steps(4);
        user
    }

    pub fn world(&mut self) -> &mut World {
        self.0.state_mut().world_mut()
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.0.state().world().resource()
    }

    pub fn grid(&mut self) -> Grid {
        Grid::clone(&nav_mut(self.world()))
    }

    pub fn search(&self) -> &TracedSearch {
        &self.get::<Traces>().shown[0]
    }

    pub fn pieces(&mut self) -> usize {
        self.world().query::<&Piece>().iter(self.world()).len()
    }

    /// Fails if it takes so long that whatever it waits for must have died.
    pub fn waits_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let began = Instant::now();
        self.0.step();
        while !is_done(self) {
            assert!(began.elapsed() < Duration::from_mins(1), "it never happened");
            thread::sleep(Duration::from_millis(5));
            self.0.step();
        }
        self.0.run_steps(3);
    }

    pub fn clicks(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().click();
        self.0.run_steps(4);
    }

    pub fn presses(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(2);
    }

    pub fn position(&mut self, cell: (i32, i32)) -> Pos2 {
        let point = self.grid().shape().centre(cell.into());
        self.get::<MapCamera>().viewports().next().unwrap().to_screen(point)
    }

    /// All within one frame, as the quickest hand would.
    pub fn drags(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let event = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let events = [
            Event::PointerMoved(from),
            event(from, true),
            Event::PointerMoved(to),
            event(to, false),
        ];
        self.0.input_mut().events.extend(events);
        self.0.run_steps(4);
    }

    pub fn drags_cells(&mut self, button: PointerButton, from: (i32, i32), to: (i32, i32)) {
        let (from, to) = (self.position(from), self.position(to));
        self.drags(button, from, to);
    }
}

#[test]
fn every_scene_opens_with_a_route_and_a_caption() {
    for &scene in Demo::value_variants() {
        let mut user = User::opens(scene);
        user.waits_until(|user| !user.get::<Traces>().shown.is_empty());
        assert!(user.search().trace.result().is_ok(), "{scene:?}");
        user.0.get_by_label(user.get::<Setup>().caption.unwrap()[0]);
    }
}

#[test]
fn a_fast_drag_paints_an_unbroken_wall_that_one_undo_removes() {
    for scene in [Demo::Trap, Demo::Hexes] {
        let mut user = User::opens(scene);
        let before = user.grid();
        user.drags_cells(PointerButton::Primary, (9, 0), (14, before.bounds().max().y));
        let painted = user.grid();
        assert_eq!(user.search().trace.result().err(), Some(NoRoute::Unreachable));
        user.presses(Modifiers::COMMAND, Key::Z);
        assert_eq!(user.grid(), before);
        user.clicks("Redo");
        assert_eq!(user.grid(), painted);
    }
}

#[test]
fn a_drag_that_begins_on_the_panel_paints_nothing() {
    let mut user = User::opens(Demo::Trap);
    let (before, onto) = (user.grid(), user.position((9, 9)));
    let slider = user.0.get_all_by_label("Weight").next().unwrap().rect().center();
    for from in [slider, Pos2::new(16.0, 700.0)] {
        user.drags(PointerButton::Primary, from, onto);
    }
    assert_eq!(user.grid(), before);
}

#[test]
fn a_right_drag_erases_and_terrain_tools_paint() {
    let mut user = User::opens(Demo::Trap);
    user.drags_cells(PointerButton::Secondary, (21, 10), (21, 12));
    assert_eq!(user.search().trace.result().unwrap().cost().in_steps().round() as u32, 24);
    user.clicks("Mud");
    user.drags_cells(PointerButton::Primary, (2, 2), (2, 2));
    assert_eq!(user.grid().get((2, 2)), Some(super::board::terrain::MUD));
}

#[test]
fn picking_a_heuristic_changes_the_selected_agents_search_at_once() {
    let mut user = User::opens(Demo::Ruins);
    let before = user.search().trace.step_count();
    user.clicks("Zero");
    assert_eq!(user.search().request.heuristic, Heuristic::ZERO);
    assert!(user.search().trace.step_count() > before);
}

#[test]
fn pieces_are_added_erased_and_brought_back() {
    let mut user = User::opens(Demo::Trap);
    user.clicks("Agents");
    user.clicks("Pause");
    user.presses(Modifiers::NONE, Key::K);
    user.drags_cells(PointerButton::Primary, (2, 2), (2, 2));
    assert_eq!(user.pieces(), 2);
    user.drags_cells(PointerButton::Secondary, (2, 2), (2, 2));
    assert_eq!(user.pieces(), 1);
    user.clicks("Undo");
    assert_eq!(user.pieces(), 2);
    user.clicks("Undo");
    assert_eq!(user.pieces(), 1);
}

#[test]
fn the_ends_are_dragged_and_the_timeline_steps_both_ways() {
    let mut user = User::opens(Demo::FiveByFive);
    assert_eq!(user.search().trace.result().unwrap().step_count(), 8);
    user.drags_cells(PointerButton::Primary, (4, 4), (2, 2));
    user.drags_cells(PointerButton::Primary, (0, 0), (0, 1));
    assert_eq!(user.search().trace.result().unwrap().step_count(), 3);
    for (key, step) in
        [(Key::Home, 0), (Key::ArrowRight, 1), (Key::ArrowRight, 2), (Key::ArrowLeft, 1)]
    {
        user.presses(Modifiers::NONE, key);
        assert_eq!(user.get::<Playback>().step(), step);
    }
    let cell = user.position((0, 2));
    user.0.hover_at(cell);
    user.0.run_steps(3);
    user.0.get_by_label_contains("G = 1 from the start and looks H = 2 from the goal, so F = 3");
}

#[test]
fn a_search_without_a_guarantee_is_shown_failing() {
    let cases = [
        (Demo::Trap, "Manhattan"),
        (Demo::Trap, "Greedy"),
        (Demo::Trap, "Breadth-first"),
        (Demo::FiveByFive, "Squared"),
        (Demo::Hexes, "Manhattan"),
        (Demo::Knights, "Chebyshev"),
    ];
    for (scene, choice) in cases {
        let mut user = User::opens(scene);
        assert!(user.0.query_by_label("Show me where it fails").is_none());
        user.clicks(choice);
        user.clicks("Show me where it fails");
        assert!(user.search().excess() > Some(0.0), "{scene:?}, {choice}");
    }
}

#[test]
fn the_captions_of_the_comparisons_are_true() {
    let excess = |scene| -> Vec<bool> {
        let user = User::opens(scene);
        user.get::<Traces>().shown.iter().map(|search| search.excess() > Some(0.0)).collect()
    };
    assert_eq!(excess(Demo::Heuristics), [true, false, false]);
    assert_eq!(excess(Demo::Contest), [true, false]);
}

#[test]
fn one_click_starts_a_comparison_and_another_a_benchmark() {
    let mut user = User::opens(Demo::Heuristics);
    user.clicks("Breadth-first against A*");
    assert_eq!(user.get::<MapCamera>().panes.len(), 2);
    assert_eq!(user.search().request.algorithm, Algorithm::BreadthFirst);
    user.clicks("1,000 random queries");
    let compared = user.get::<Setup>().compared.clone();
    let scores = |user: &mut User| {
        user.world().resource_scope(|world, mut benchmark: Mut<Benchmark>| {
            benchmark.scores(&nav_mut(world), &compared).clone()
        })
    };
    user.waits_until(|user| scores(user).tried == QUERIES);
    let scores = scores(&mut user).each;
    assert!(scores[0].expanded > scores[1].expanded);
    assert!(scores[0].too_long > 0 && scores[1].too_long == 0);
}

#[test]
fn jumps_and_landmarks_explore_less_for_as_short_a_route() {
    let user = User::opens(Demo::Engines);
    let [plain, jumps, landmarks] = &user.get::<Traces>().shown[..] else { panic!("three race") };
    assert!(
        jumps.trace.step_count().max(landmarks.trace.step_count()) < plain.trace.step_count() / 2
    );
    assert_eq!([jumps.excess(), landmarks.excess()], [Some(0.0); 2]);
}

#[test]
fn a_portal_shortens_the_route_until_it_is_erased_and_survives_a_change_of_scene() {
    let mut user = User::opens(Demo::Trap);
    let steps = |user: &User| user.search().trace.result().unwrap().step_count();
    let before = steps(&user);
    user.clicks("Portal");
    user.drags_cells(PointerButton::Primary, (3, 11), (31, 11));
    assert_eq!(steps(&user), 5);
    user.drags_cells(PointerButton::Secondary, (31, 11), (31, 11));
    assert_eq!(steps(&user), before);
    user.clicks("Undo");
    user.0.get_by_value("Scenes").click();
    user.0.run_steps(3);
    user.clicks("Hexes");
    user.clicks("Undo");
    assert_eq!(steps(&user), 5);
}

#[test]
fn a_box_of_pieces_is_sent_to_gather_around_one_cell() {
    let mut user = User::opens(Demo::Gate);
    user.presses(Modifiers::NONE, Key::S);
    user.drags_cells(PointerButton::Primary, (0, 0), (14, 10));
    user.drags_cells(PointerButton::Primary, (14, 23), (14, 23));
    for _ in 0..900 {
        user.0.state_mut().update();
    }
    let mut group = user.world().query_filtered::<&Journey, With<super::pieces::Grouped>>();
    let cells: Vec<_> = group.iter(user.world()).map(Journey::cell).collect();
    assert_eq!(cells.len(), 24);
    assert!(cells.iter().all(|cell| cell.distance_squared(Cell::new(14, 23)) <= 36), "{cells:?}");
    user.0.step();
    user.0.get_by_label_contains(" arrived");
}

#[test]
fn a_new_map_is_undone_like_any_edit() {
    let mut user = User::opens(Demo::Heuristics);
    let before = user.grid();
    user.0.set_size([1024.0, 1200.0].into());
    user.clicks("New map");
    user.clicks("Chessboard");
    assert_eq!((user.grid().bounds().area(), &user.get::<Setup>().moves), (64, &Moves::Knight));
    user.clicks("Undo");
    assert_eq!((user.grid(), user.get::<Setup>().mode), (before, Mode::Compare));
}

#[test]
fn every_kind_of_map_is_made_at_any_size_and_alike_for_a_seed() {
    for kind in Kind::ALL {
        for (width, height, hexes) in [(3, 3, false), (3, 40, true), (61, 4, false), (50, 37, true)]
        {
            let recipe = Recipe { hexes, ..Recipe::new(kind, width, height, 5) };
            assert_eq!(recipe.grid().bounds().area(), (width * height) as usize);
            assert_eq!(recipe.grid(), recipe.grid());
        }
    }
}

#[test]
fn lines_rectangles_and_fills_paint_their_cells() {
    let mut user = User::opens(Demo::Trap);
    let walls =
        |user: &mut User| user.grid().terrain().iter().filter(|&&it| it == Terrain::WALL).count();
    let before = walls(&mut user);
    user.presses(Modifiers::NONE, Key::R);
    user.drags_cells(PointerButton::Primary, (1, 1), (4, 3));
    assert_eq!(walls(&mut user), before + 12);
    user.presses(Modifiers::NONE, Key::L);
    user.drags_cells(PointerButton::Primary, (9, 0), (9, 22));
    assert_eq!(walls(&mut user), before + 12 + 23);
    user.presses(Modifiers::NONE, Key::U);
    user.clicks("Mud");
    user.drags_cells(PointerButton::Primary, (7, 7), (7, 7));
    let mud = user.grid().terrain().iter().filter(|&&it| it == super::board::terrain::MUD).count();
    assert_eq!(mud, 9 * 23 - 12);
    user.drags_cells(PointerButton::Secondary, (2, 2), (2, 2));
    assert_eq!(walls(&mut user), before + 23);
}

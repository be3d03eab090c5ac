//! The controls for travelling pieces.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_egui::egui::{CollapsingHeader, Slider, SliderClamping, Ui};

use super::{button, buttons, heading, heuristics, results};
use crate::app::{
    board::history::Change,
    lab::traces::Traces,
    pieces::{self, Piece, Roster, goals},
    random::SeededRng,
    setup::{SearchConfig, Setup},
    theme::quiet,
};

pub fn show(
    InMut(ui): InMut<Ui>,
    (mut setup, mut rng): (ResMut<Setup>, ResMut<SeededRng>),
    (roster, traces): (Res<Roster>, Res<Traces>),
    nav: Single<&NavGrid>,
    pieces: Query<&Piece>,
    mut commands: Commands,
) {
    let setup = &mut *setup;
    heuristics::choose_moves(ui, &mut setup.moves, nav.shape());
    let selected = roster.selected.and_then(|entity| pieces.get(entity).ok());
    let (title, heuristic, moves) = if setup.leaps(selected.is_some_and(|piece| piece.knight)) {
        ("Heuristic for knights", &mut setup.knight_heuristic, Moves::Knight)
    } else {
        ("Heuristic for agents", &mut setup.walker_heuristic, setup.moves.clone())
    };
    heuristics::choose_heuristic(ui, title, heuristic, nav.shape());
    let config = SearchConfig::a_star(heuristic.clone());
    heuristics::verdict(ui, &config, &nav, &setup.profile(moves), &mut commands);

    heading(ui, "The yellow piece's search");
    match traces.shown.first() {
        Some(search) => results::summary(ui, search),
        None => _ = ui.label(quiet("Click a piece to select it.")),
    }

    ui.add_space(4.0);
    let pause = if setup.paused { "Resume" } else { "Pause" };
    let switches = [
        (pause, "Stop or start the pieces (Space)", Some(&mut setup.paused)),
        ("Start again", "Put each piece back where it began", None),
        (
            "Collisions",
            "Pieces make way for each other, and never overlap (C)",
            Some(&mut setup.collisions),
        ),
    ];
    buttons(ui, 3, switches, |ui, size, (label, hint, switch)| {
        if button(ui, size, label, hint, switch.as_deref() == Some(&true)).clicked() {
            match switch {
                Some(switch) => *switch ^= true,
                None => commands.run_system_cached(goals::send_home),
            }
        }
    });
    let speed = Slider::new(&mut setup.speed, 0.5..=60.0).logarithmic(true).max_decimals(1);
    ui.add(speed.text("Speed")).on_hover_text("Cells a second, on plain ground");
    let (present, mut wanted) = (pieces.iter().len(), pieces.iter().len());
    let count = Slider::new(&mut wanted, 0..=pieces::MOST).logarithmic(true).smallest_positive(1.0);
    let count = count.clamping(SliderClamping::Edits).update_while_editing(false);
    ui.add(count.text("Pieces")).on_hover_text("How many agents and knights travel");
    if wanted > present {
        let added = (present..wanted).filter_map(|nth| Piece::wanderer(nth, &nav, &mut rng));
        commands.queue(Change::Add(added.collect()));
    } else if wanted < present {
        let mut ids: Vec<_> = pieces.iter().map(|piece| piece.id).collect();
        ids.sort_unstable();
        commands.queue(Change::Remove(ids.split_off(wanted)));
    }

    CollapsingHeader::new("Goals, range and size").show_unindented(ui, |ui| {
        let rally = ui.checkbox(&mut setup.rally, "All make for one flag");
        if rally.on_hover_text("Every piece attacks the same goal").changed()
            && let Some((_, goal)) = selected.and_then(|piece| piece.trip)
        {
            setup.goal = goal;
        }
        ui.checkbox(&mut setup.heat_map, "Heat map")
            .on_hover_text("Colour every cell by its cost to the flag");
        let flow = ui
            .checkbox(&mut setup.flow, "Flow field")
            .on_hover_text("All make for the flag by one shared field");
        setup.rally |= flow.changed() && setup.flow;
        setup.flow &= setup.rally;
        ui.add(Slider::new(&mut setup.range, 0..=30).text("Range"))
            .on_hover_text("Where the yellow piece can get to for this cost");
        ui.add(Slider::new(&mut setup.size, 1..=4).text("Size"))
            .on_hover_text("How many cells wide the agents are");
    });
}

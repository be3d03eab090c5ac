//! Undo and redo.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_courser::prelude::*;

use super::{Board, nav_mut};
use crate::app::{
    documents::Drafts,
    pieces::{self, Piece},
};

/// Past this many bytes, the oldest steps are forgotten.
const MOST_BYTES: usize = 256 << 20;

pub enum Change {
    Cells(Vec<(Cell, Terrain)>),
    /// Takes some links away, and then adds others.
    Links {
        removed: Vec<Link>,
        added: Vec<Link>,
    },
    Board(Box<Board>),
    Add(Vec<Piece>),
    /// By [`Piece::id`], in ascending order.
    Remove(Vec<u32>),
}

impl Change {
    /// Returns the change that undoes it, if it changed anything.
    fn apply(self, world: &mut World) -> Option<Self> {
        let inverse = self.make(world)?;
        if !matches!(inverse, Self::Board(_)) {
            world.resource_mut::<Drafts>().note_edit();
        }
        Some(inverse)
    }

    fn make(self, world: &mut World) -> Option<Self> {
        match self {
            Self::Cells(cells) => {
                let mut nav = nav_mut(world);
                let old = |&(cell, new): &(Cell, Terrain)| {
                    Some((cell, nav.ground(cell).filter(|&old| old != new)?))
                };
                let inverse: Vec<_> = cells.iter().filter_map(old).collect();
                nav.set_many(cells);
                (!inverse.is_empty()).then_some(Self::Cells(inverse))
            }
            Self::Links { removed, added } => {
                let mut nav = nav_mut(world);
                let present = |link: &Link| {
                    nav.links_from(link.from).find(|it| (it.to, it.kind) == (link.to, link.kind))
                };
                let (old, before) =
                    (removed.iter().chain(&added).filter_map(present).collect(), nav.revision());
                nav.add_links(added.iter().copied()).ok()?;
                nav.remove_links(removed.into_iter().filter(|link| {
                    added
                        .iter()
                        .all(|it| (it.from, it.to, it.kind) != (link.from, link.to, link.kind))
                }));
                (nav.revision() != before).then_some(Self::Links { removed: added, added: old })
            }
            Self::Board(board) => Some(Self::Board(Box::new(board.open(world)))),
            Self::Add(pieces) => {
                let mut ids: Vec<_> = pieces.into_iter().map(|piece| piece.spawn(world)).collect();
                ids.sort_unstable();
                (!ids.is_empty()).then_some(Self::Remove(ids))
            }
            Self::Remove(ids) => {
                let removed = pieces::remove(world, |id| ids.binary_search(&id).is_ok());
                (!removed.is_empty()).then_some(Self::Add(removed))
            }
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Cells(cells) => size_of_val(&cells[..]),
            Self::Links { removed, added } => size_of::<Link>() * (removed.len() + added.len()),
            Self::Board(board) => 4 * board.grid.bounds().area() + size_of_val(&board.pieces[..]),
            Self::Add(pieces) => size_of_val(&pieces[..]),
            Self::Remove(ids) => size_of_val(&ids[..]),
        }
    }
}

/// As a command, a change joins the step that is open, or begins one.
impl Command for Change {
    type Out = ();

    fn apply(self, world: &mut World) {
        if let Some(inverse) = self.apply(world) {
            let mut history = world.resource_mut::<History>();
            history.undone.clear();
            history.open.push(inverse);
        }
    }
}

#[derive(Resource, Default)]
pub struct History {
    /// What undoes the gesture in progress.
    open: Vec<Change>,
    done: VecDeque<Vec<Change>>,
    undone: Vec<Vec<Change>>,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !(self.done.is_empty() && self.open.is_empty())
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Makes one step of every change since the last call.
    pub fn end_step(&mut self) {
        if self.open.is_empty() {
            return;
        }
        self.done.push_back(std::mem::take(&mut self.open));
        let mut bytes = 0;
        let fits = self.done.iter().rev().take_while(|step| {
            bytes += step.iter().map(Change::bytes).sum::<usize>();
            bytes <= MOST_BYTES
        });
        let excess = self.done.len() - fits.count().max(1);
        self.done.drain(..excess);
    }
}

pub fn undo(world: &mut World) {
    let mut history = world.resource_mut::<History>();
    history.end_step();
    if let Some(step) = history.done.pop_back() {
        let inverse = revert(step, world);
        world.resource_mut::<History>().undone.push(inverse);
    }
}

pub fn redo(world: &mut World) {
    if let Some(step) = world.resource_mut::<History>().undone.pop() {
        let inverse = revert(step, world);
        world.resource_mut::<History>().done.push_back(inverse);
    }
}

fn revert(step: Vec<Change>, world: &mut World) -> Vec<Change> {
    step.into_iter().rev().filter_map(|change| change.apply(world)).collect()
}

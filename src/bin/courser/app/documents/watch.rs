//! Notices when an imported map is saved again in its editor.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::{Opening, Source, stamp};
use crate::app::setup::Setup;

const PERIOD: Duration = Duration::from_millis(250);

/// Asks for a frame from another thread, since a window with nothing to show draws none.
#[derive(Resource, Clone)]
pub struct Waker(pub Arc<dyn Fn() + Send + Sync>);

impl Default for Waker {
    fn default() -> Self {
        Self(Arc::new(|| {}))
    }
}

/// The source that a thread is watching, and whether that has changed. Dropping it ends the thread.
#[derive(Resource, Default)]
pub struct Watch(Option<(Arc<Source>, Arc<AtomicBool>)>);

pub fn look_for_changes(
    _: InMut<Ui>,
    (setup, waker): (Res<Setup>, Res<Waker>),
    (mut watch, mut opening): (ResMut<Watch>, ResMut<Opening>),
) {
    let Some(source) = &setup.files.source else {
        watch.0 = None;
        return;
    };
    watch.0.take_if(|(watched, _)| !Arc::ptr_eq(watched, source));
    let (_, changed) =
        watch.0.get_or_insert_with(|| (Arc::clone(source), begin(source, waker.clone())));
    if !opening.is_busy() && changed.swap(false, Ordering::Relaxed) {
        opening.reload(Arc::clone(source));
    }
}

fn begin(source: &Source, waker: Waker) -> Arc<AtomicBool> {
    let changed = Arc::new(AtomicBool::new(false));
    let flag = Arc::downgrade(&changed);
    let (paths, mut told): (Vec<_>, Vec<_>) = source.files.iter().cloned().unzip();
    thread::spawn(move || {
        let stamps = || paths.iter().map(|path| stamp(path)).collect::<Vec<_>>();
        let mut last = told.clone();
        while let Some(flag) = flag.upgrade() {
            // An editor takes a moment to write, so a change counts once it holds still.
            let now = stamps();
            if now == last && now != told {
                told.clone_from(&now);
                flag.store(true, Ordering::Relaxed);
                waker.0();
            }
            last = now;
            drop(flag);
            thread::sleep(PERIOD);
        }
    });
    changed
}

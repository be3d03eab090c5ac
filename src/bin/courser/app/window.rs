//! The window, and what to say when there cannot be one.

use std::{
    panic,
    path::Path,
    process,
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::{
    log::{Level, LogPlugin},
    prelude::*,
    render::pipelined_rendering::PipelinedRenderingPlugin,
    window::{WindowResizeConstraints, WindowResolution},
    winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent},
};
use bevy_egui::{
    EguiContext, EguiInput, EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext, egui,
};

use super::{
    documents::{Opening, Waker},
    screen,
    setup::Setup,
};

pub fn plugin(app: &mut App) {
    explain_failures_to_start();
    let window = Window {
        title: "courser".into(),
        resolution: WindowResolution::new(1280, 800),
        resize_constraints: WindowResizeConstraints {
            min_width: 800.0,
            min_height: 520.0,
            ..default()
        },
        ..default()
    };
    let engine = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        // Tiles and pieces must show the same frame, and a brush should not lag the pointer.
        .disable::<PipelinedRenderingPlugin>();
    // The screen asks for a frame whenever something moves.
    let on_demand = UpdateMode::reactive_low_power(Duration::from_secs(50));
    app.add_plugins((engine, EguiPlugin::default()))
        .insert_resource(WinitSettings { focused_mode: on_demand, unfocused_mode: on_demand })
        .add_systems(
            PreUpdate,
            (drop_repeated_modifiers, keep_quick_chords)
                .chain()
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(Startup, lend_waker)
        .add_systems(Update, (open_dropped_files, name_window))
        .add_systems(EguiPrimaryContextPass, draw);
}

fn draw(world: &mut World) -> Result {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let context = contexts.single_mut(world)?.get_mut().clone();
    let whole = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    screen::show(&mut egui::Ui::new(context, "screen".into(), whole), world);
    Ok(())
}

fn lend_waker(events: Res<EventLoopProxyWrapper>, mut commands: Commands) {
    let events = Mutex::new((**events).clone());
    let wake = move || _ = events.lock().map(|events| events.send_event(WinitUserEvent::WakeUp));
    commands.insert_resource(Waker(Arc::new(wake)));
}

fn open_dropped_files(mut drops: MessageReader<FileDragAndDrop>, mut opening: ResMut<Opening>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            opening.file(path_buf.clone());
        }
    }
}

fn name_window(setup: Res<Setup>, window: Single<&mut Window>) {
    let name = setup.files.path().and_then(Path::file_name);
    let title = name.map_or("courser".into(), |name| format!("{} · courser", name.display()));
    window.into_inner().map_unchanged(|window| &mut window.title).set_if_neq(title);
}

/// `bevy_egui` reports the modifier keys every frame, and egui answers any event with another frame.
fn drop_repeated_modifiers(mut input: Single<&mut EguiInput>, mut known: Local<egui::Modifiers>) {
    input.events.retain(|event| match event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *known, *now) != *now,
        _ => true,
    });
}

/// `bevy_egui` gives each key the modifiers of the frame's end, which loses a chord that was over by then.
fn keep_quick_chords(mut input: Single<&mut EguiInput>, keys: Res<ButtonInput<KeyCode>>) {
    use KeyCode::{ControlLeft, ControlRight, ShiftLeft, ShiftRight, SuperLeft, SuperRight};
    let command = if cfg!(target_os = "macos") {
        [SuperLeft, SuperRight]
    } else {
        [ControlLeft, ControlRight]
    };
    input.events.retain(|event| {
        !(matches!(event, egui::Event::Text(_)) && keys.any_just_released(command))
    });
    for event in &mut input.events {
        if let egui::Event::Key { modifiers, .. } = event {
            modifiers.command |= keys.any_just_released(command);
            modifiers.shift |= keys.any_just_released([ShiftLeft, ShiftRight]);
        }
    }
}

/// Bevy and winit report these by panicking.
fn explain_failures_to_start() {
    const CAUSES: [(&str, &str); 3] = [
        ("Failed to build event loop", "there is no display to open a window on"),
        ("Unable to find a GPU", "there is no graphics adapter with Vulkan, Metal or DirectX 12"),
        ("libxkbcommon", "the window needs the system library libxkbcommon-x11"),
    ];
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().unwrap_or_default();
        match CAUSES.iter().find(|(sign, _)| message.contains(sign)) {
            Some((_, cause)) => {
                crate::stderr::tell(format_args!(
                    "error: {cause}, but the commands in `courser --help` still work"
                ));
                process::exit(1);
            }
            None => usual(panic),
        }
    }));
}

//! The tiles, and the tint of a search: one quad for each pane, shaded by `assets/tilemap.wesl`.

use std::sync::{Arc, Weak};

use bevy::{
    asset::{AssetEventSystems, RenderAssetUsages, uuid_handle},
    camera::visibility::{NoFrustumCulling, VisibilitySystems},
    core_pipeline::tonemapping::Tonemapping,
    image::ImageSampler,
    prelude::*,
    render::{render_resource::*, renderer::RenderDevice},
    shader::ShaderRef,
    sprite_render::{Material2d, Material2dPlugin},
};
use bevy_courser::{Revision, prelude::*};
use bevy_egui::EguiPostUpdateSet;

use super::{art, camera::MapCamera};
use crate::{
    app::{
        board::terrain,
        lab::{playback::Playback, tints::Tints, traces::Traces},
        setup::{Colouring, SearchConfig, Setup},
    },
    palette::{
        BACKDROP, EXPLORED, EXPLORED_BACKWARD, FRONTIER, Rgb,
        app::{DARK_SQUARE, ERROR_RAMP, LIGHT_SQUARE, RAMP},
    },
};

const SHADER: Handle<Shader> = uuid_handle!("6c0f7a52-31d4-4f0e-9b57-c0a5e21d7b11");
/// A tile's picture is 2⁸ pixels wide, with a smaller copy for each halving.
const TILE_LEVELS: u32 = 9;

pub fn plugin(app: &mut App) {
    let [red, green, blue] = BACKDROP;
    app.add_plugins(Material2dPlugin::<Tiles>::default())
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .add_systems(Startup, spawn_panes)
        .add_systems(
            PostUpdate,
            update_panes
                .after(EguiPostUpdateSet::EndPass)
                .before(AssetEventSystems)
                .before(VisibilitySystems::VisibilityPropagate),
        );
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Tiles {
    #[uniform(0)]
    params: Params,
    #[texture(1, dimension = "2d_array")]
    #[sampler(2)]
    pictures: Handle<Image>,
    #[storage(3, read_only, buffer)]
    terrain: Buffer,
    #[storage(4, read_only, buffer)]
    tints: Buffer,
}

/// The shader says what each field means.
#[derive(ShaderType, Clone, Default, PartialEq)]
struct Params {
    pane: Vec4,
    colours: [Vec4; 9],
    origin: Vec2,
    first: IVec2,
    size: IVec2,
    zoom: f32,
    step: u32,
    flags: u32,
}

impl Material2d for Tiles {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

#[derive(Component)]
struct Pane {
    number: usize,
    /// The tints that its material holds.
    uploaded: Weak<Tints>,
}

pub fn ramp(colouring: Colouring) -> [Rgb; 3] {
    let [low, middle, high] = RAMP;
    match colouring {
        Colouring::Error => ERROR_RAMP,
        Colouring::Distance => [high, middle, low],
        _ => RAMP,
    }
}

fn spawn_panes(
    mut commands: Commands,
    mut shaders: ResMut<Assets<Shader>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<Tiles>>,
    device: Res<RenderDevice>,
) -> Result {
    let source = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/tilemap.wesl"));
    shaders.insert(&SHADER, Shader::from_wesl(source, "tilemap.wesl"))?;
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None));
    let (quad, empty) = (meshes.add(Rectangle::new(1.0, 1.0)), upload(&device, &[0; 4]));
    let pictures = images.add(tile_pictures());
    let tiles = Tiles { params: default(), pictures, terrain: empty.clone(), tints: empty };
    for number in 0..SearchConfig::MOST {
        let (pane, material) =
            (Pane { number, uploaded: Weak::new() }, materials.add(tiles.clone()));
        commands.spawn((pane, Mesh2d(quad.clone()), MeshMaterial2d(material), NoFrustumCulling));
    }
    Ok(())
}

fn tile_pictures() -> Image {
    let side = 1 << (TILE_LEVELS - 1);
    let extent =
        Extent3d { width: side, height: side, depth_or_array_layers: art::TILES.len() as u32 };
    let usage = RenderAssetUsages::RENDER_WORLD;
    let mut image =
        Image::new_uninit(extent, TextureDimension::D2, TextureFormat::Rgba8Unorm, usage);
    let levels = |svg| (0..TILE_LEVELS).flat_map(move |level| art::rasterise(svg, side >> level));
    image.data = Some(art::TILES.into_iter().flat_map(levels).collect());
    image.texture_descriptor.mip_level_count = TILE_LEVELS;
    image.sampler = ImageSampler::linear();
    image
}

fn upload(device: &RenderDevice, contents: &[u8]) -> Buffer {
    let usage = BufferUsages::STORAGE;
    device.create_buffer_with_data(&BufferInitDescriptor { label: None, contents, usage })
}

fn update_panes(
    (camera, setup, traces, playback): (Res<MapCamera>, Res<Setup>, Res<Traces>, Res<Playback>),
    nav: Single<&NavGrid>,
    window: Single<&Window>,
    mut panes: Query<(&mut Pane, &MeshMaterial2d<Tiles>, &mut Visibility)>,
    mut materials: ResMut<Assets<Tiles>>,
    device: Res<RenderDevice>,
    mut uploaded: Local<Option<Revision>>,
) {
    let terrain = (uploaded.replace(nav.revision()) != Some(nav.revision())).then(|| {
        let looks: [u8; 256] =
            std::array::from_fn(|id| terrain::look(Terrain(id as u8), nav.profile()).0);
        let mut ids: Vec<u8> =
            nav.terrain().iter().map(|terrain| looks[usize::from(terrain.0)]).collect();
        ids.resize(ids.len().next_multiple_of(4).max(4), 0);
        upload(&device, &ids)
    });
    let pixels = |at: bevy_egui::egui::Pos2| vec2(at.x, at.y) * camera.pixels_per_point;
    let clip = |at| (pixels(at) / window.physical_size().as_vec2() - 0.5) * vec2(2.0, -2.0);
    for (mut pane, material, mut visibility) in &mut panes {
        let viewport = camera.viewports().nth(pane.number);
        visibility.set_if_neq(viewport.map_or(Visibility::Hidden, |_| Visibility::Visible));
        let tints = traces
            .shown
            .get(pane.number)
            .filter(|_| setup.shows_search())
            .map(|search| &search.tints);
        let colouring = tints.map_or(Colouring::State, |tints| tints.colouring);
        let [low, middle, high] = ramp(colouring);
        let colours = [
            BACKDROP,
            EXPLORED,
            EXPLORED_BACKWARD,
            FRONTIER,
            DARK_SQUARE,
            LIGHT_SQUARE,
            low,
            middle,
            high,
        ];
        let flags = [
            nav.shape() != Shape::Square,
            setup.chequered,
            tints.is_some(),
            matches!(colouring, Colouring::Error | Colouring::Distance),
            matches!(nav.shape(), Shape::Hex(Stagger::OddColumns | Stagger::EvenColumns)),
            matches!(nav.shape(), Shape::Hex(Stagger::EvenRows | Stagger::EvenColumns)),
        ];
        let params = viewport.map_or_else(Params::default, |viewport| Params {
            pane: (clip(viewport.pane.min), clip(viewport.pane.max)).into(),
            colours: colours.map(|rgb| Vec3::from(rgb.map(f32::from)).extend(255.0) / 255.0),
            origin: pixels(viewport.origin),
            first: nav.bounds().min(),
            size: nav.bounds().max() - nav.bounds().min() + 1,
            zoom: viewport.zoom * camera.pixels_per_point,
            step: playback.step(),
            flags: flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flag)),
        });
        let fresh = tints.filter(|tints| !pane.uploaded.ptr_eq(&Arc::downgrade(tints)));
        let same = materials.get(material).is_some_and(|tiles| tiles.params == params);
        if same && fresh.is_none() && terrain.is_none() {
            continue;
        }
        let Some(mut tiles) = materials.get_mut(material) else { continue };
        tiles.params = params;
        if let Some(terrain) = &terrain {
            tiles.terrain = terrain.clone();
        }
        if let Some(tints) = fresh {
            tiles.tints = upload(&device, bytemuck::cast_slice(&tints.words));
            pane.uploaded = Arc::downgrade(tints);
        }
    }
}

//! The layers of some levels, each as one layer over them all.

use std::{collections::BTreeMap, rc::Rc};

use glam::{DAffine2, DVec2, IVec2, Vec2, dvec2};

use super::schema::{Definitions, Entity, Instance, LayerDefinition, Part, TilesetDefinition};
use crate::{
    formats::{
        Fault, Rule,
        level::{
            Content, Figure, Layer, Numbers, Object, Outline, Projection, Tags, Tile, TileLayer,
            Tileset, Verdict, Visit, shortened,
        },
    },
    geometry::{Bounds, Cell},
};

const MAX_LAYERS: usize = 512;
const MAX_TAGS: usize = 1 << 18;

/// What a layer of ours is made of. An IntGrid layer may have tiles too.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Values,
    /// With their tileset, which may differ from level to level.
    Tiles(Option<i64>),
    Entities,
}

struct Sheet<'a> {
    name: &'a str,
    source: Source,
    tileset: Rc<Tileset>,
    /// Each with the pixel of its top left corner.
    parts: Vec<(&'a Instance, DVec2)>,
}

/// From the bottom up.
pub(super) struct Stack<'a> {
    sheets: Vec<Sheet<'a>>,
    levels: Vec<[DVec2; 2]>,
}

/// The first cell whose centre is in a box of pixels, and the one beyond the last.
pub(super) fn covered(projection: &Projection, corners: [DVec2; 2]) -> [Cell; 2] {
    corners.map(|it| (projection.to_axial.transform_point2(it) - 1e-6).ceil().as_ivec2())
}

pub(super) fn visit_box(
    (projection, bounds): (&Projection, Bounds),
    corners: [DVec2; 2],
    tile: u32,
    visit: Visit,
) {
    let [first, end] =
        covered(projection, corners).map(|it| it.clamp(bounds.min(), bounds.max() + IVec2::ONE));
    let nodes = (first.y..end.y)
        .take_while(|_| first.x < end.x)
        .filter_map(|y| bounds.node(first.with_y(y)));
    nodes.for_each(|node| visit(node as usize, (end.x - first.x) as usize, tile));
}

impl<'a> Stack<'a> {
    /// Each level is given as the project lists it, and whole.
    pub fn of(definitions: &Definitions, levels: &[(&Part, &'a Part)]) -> Result<Self, Fault> {
        let tags = definitions.tilesets.iter().flat_map(|it| &it.enum_tags);
        if tags.map(|it| it.tile_ids.len()).sum::<usize>() > MAX_TAGS {
            return Err(Fault::invalid(format_args!(
                "its tiles have more than {MAX_TAGS} tags in all"
            )));
        }
        let tagged = definitions.tilesets.iter().map(|it| (it.uid, Rc::new(tags_of_tiles(it))));
        let (tagged, mut sheets) = (tagged.collect::<BTreeMap<_, _>>(), Vec::<Sheet>::new());
        for (listed, whole) in levels {
            for instance in whole.layer_instances.iter().flatten().rev() {
                let tileset = instance.tileset.and_then(|it| tagged.get(&it));
                let tiles = Source::Tiles(instance.tileset);
                let sources: &[_] = match instance.kind.as_str() {
                    "IntGrid" if tileset.is_some_and(|it| !it.tiles.is_empty()) => {
                        &[Source::Values, tiles]
                    }
                    "IntGrid" => &[Source::Values],
                    "Entities" => &[Source::Entities],
                    _ => &[tiles],
                };
                check_size(instance)?;
                for &source in sources {
                    let known = sheets
                        .iter()
                        .position(|it| (it.name, it.source) == (&instance.name, source));
                    let nth = known.unwrap_or(sheets.len());
                    if nth == MAX_LAYERS {
                        return Err(Fault::invalid(format_args!(
                            "it has more than {MAX_LAYERS} layers"
                        )));
                    } else if known.is_none() {
                        let tileset = match source {
                            Source::Values => definitions
                                .layers
                                .iter()
                                .find(|it| it.identifier == instance.name)
                                .map(|it| Rc::new(tags_of_values(it))),
                            Source::Tiles(_) => tileset.cloned(),
                            Source::Entities => None,
                        };
                        sheets.push(Sheet {
                            name: &instance.name,
                            source,
                            tileset: tileset.unwrap_or_default(),
                            parts: Vec::new(),
                        });
                    }
                    sheets[nth].parts.push((instance, listed.corners()[0] + instance.offset()));
                }
            }
        }
        Ok(Self { sheets, levels: levels.iter().map(|it| it.0.corners()).collect() })
    }

    /// The side of a cell, and the corners of each level. Layers may differ in their size of cell, so
    /// this is the finest of those that the walls are likeliest to be in.
    pub fn cells(&self, rule: &Rule) -> (f64, Vec<[DVec2; 2]>) {
        let layers = self.layers(None);
        let chosen =
            rule.layer.as_ref().and_then(|it| Layer::choose(&layers, it).ok()).unwrap_or_default();
        let rank = |layer: &Layer| {
            let is_chosen = chosen.iter().any(|&it| std::ptr::eq(it, layer));
            let is_listed = rule.walls.as_ref().is_some_and(|it| layer.tileset.has_any(&it.names));
            match layer.tiles() {
                None => 0,
                _ if is_chosen => 4,
                _ if is_listed || layer.tells_of_walls() => 3,
                _ => 1 + u8::from(layer.has_kinds()),
            }
        };
        let instances =
            layers.iter().zip(&self.sheets).map(|(layer, sheet)| (rank(layer), sheet.parts[0].0));
        let best = instances.max_by_key(|(rank, it)| (*rank, -it.side() as i64)).map(|it| it.1);
        match (best, &self.levels[..]) {
            (Some(it), &[[min, _]]) => {
                (it.side(), vec![[min, min + dvec2(it.width.into(), it.height.into()) * it.side()]])
            }
            _ => (best.map_or(16.0, Instance::side), self.levels.clone()),
        }
    }

    /// Without the cells that they are to lie on, they are empty.
    pub fn layers(&self, cells: Option<(Projection, Bounds)>) -> Vec<Layer<'_>> {
        let has_values = self.sheets.iter().any(|it| it.source == Source::Values);
        self.sheets.iter().map(|it| it.layer(cells, has_values)).collect()
    }
}

fn check_size(instance: &Instance) -> Result<(), Fault> {
    let (count, cells) =
        (instance.values.len() as u64, u64::from(instance.width) * u64::from(instance.height));
    if instance.kind == "IntGrid" && (count != cells || cells == 0) {
        return Err(Fault::invalid(format_args!(
            "layer {} has {count} values for {cells} cells",
            shortened(&instance.name)
        )));
    }
    Ok(())
}

/// A group's name counts as its values'.
fn tags_of_values(layer: &LayerDefinition) -> Tileset {
    let groups: BTreeMap<_, _> =
        layer.int_grid_values_groups.iter().map(|it| (it.uid, &it.identifier)).collect();
    let mut tileset = Tileset::default();
    for (place, value) in (1..=1 << 16).zip(&layer.int_grid_values) {
        let tags = &mut tileset.tiles.entry(value.number.unwrap_or(place)).or_default().tags;
        let group = value.group_uid.and_then(|it| groups.get(&it)?.as_ref());
        value.identifier.iter().chain(group).for_each(|name| tags.add_name(name));
    }
    tileset
}

/// Tiles are numbered from 1, since 0 is an empty cell.
fn tags_of_tiles(definition: &TilesetDefinition) -> Tileset {
    let mut tileset = Tileset::default();
    for tag in &definition.enum_tags {
        let mut tags = Tags::default();
        tags.add_name(&tag.enum_value_id);
        for id in &tag.tile_ids {
            tileset.tiles.entry(id.saturating_add(1)).or_default().tags.merge(tags.clone());
        }
    }
    tileset
}

impl Sheet<'_> {
    fn layer(&self, cells: Option<(Projection, Bounds)>, has_values: bool) -> Layer<'_> {
        let (kind, name) = (&self.parts[0].0.kind, shortened(self.name));
        let is_tiles = matches!(self.source, Source::Tiles(_));
        // What rules paint from values is only their picture, whatever it is called.
        let is_painted = is_tiles && has_values && kind != "Tiles";
        let content = if self.source == Source::Entities {
            let entities = self.parts.iter().filter(|_| cells.is_some());
            Content::Objects(
                entities
                    .flat_map(|&(it, corner)| {
                        it.entity_instances.iter().map(move |it| object(it, corner))
                    })
                    .collect(),
            )
        } else {
            let pitch = cells.map_or(1.0, |it| it.0.cell.x);
            let size = |(it, _): &(&Instance, _)| {
                let count = if is_tiles {
                    it.grid_tiles.len() + it.auto_layer_tiles.len()
                } else {
                    it.values.len()
                };
                count as f64 * (it.side() / pitch).ceil().powi(2)
            };
            Content::Tiles(TileLayer {
                numbers: if is_tiles { Numbers::Pictures } else { Numbers::Kinds },
                size: self.parts.iter().map(size).sum::<f64>().min(1e15) as u64,
                offset: DVec2::ZERO,
                read: Box::new(move |visit| {
                    cells.inspect(|(projection, bounds)| self.read((projection, *bounds), visit));
                    Ok(())
                }),
            })
        };
        Layer {
            verdict: if is_painted { Verdict::Silent } else { Verdict::of_name(&name) },
            names: vec![if is_tiles && kind == "IntGrid" { name + " tiles" } else { name }],
            is_hidden: self.parts.iter().all(|it| it.0.visible == Some(false)),
            tileset: Rc::clone(&self.tileset),
            content,
        }
    }

    fn read(&self, cells: (&Projection, Bounds), visit: Visit) {
        for &(instance, corner) in &self.parts {
            let pitch = instance.side();
            if self.source != Source::Values {
                for tile in instance.grid_tiles.iter().chain(&instance.auto_layer_tiles) {
                    let (min, number) =
                        (corner + Vec2::from(tile.px).as_dvec2(), tile.t.unwrap_or(0));
                    visit_box(cells, [min, min + pitch], number % Tile::NUMBER + 1, visit);
                }
                continue;
            }
            for (y, row) in (0_u32..).zip(instance.values.chunks(instance.width as usize)) {
                let mut min = corner + dvec2(0.0, f64::from(y) * pitch);
                for run in row.chunk_by(PartialEq::eq) {
                    let size = dvec2(run.len() as f64, 1.0) * pitch;
                    if run[0] > 0 {
                        visit_box(cells, [min, min + size], run[0].min(Tile::NUMBER), visit);
                    }
                    min.x += size.x;
                }
            }
        }
    }
}

fn object(entity: &Entity, corner: DVec2) -> Object {
    let (mut tags, size) = (Tags::default(), dvec2(entity.width, entity.height));
    entity.tags.iter().chain([&entity.class]).for_each(|name| tags.add_name(name));
    let mut fields =
        entity.field_instances.iter().filter_map(|it| Some((&it.name, it.value.as_ref()?)));
    fields
        .clone()
        .filter(|it| !it.1.is_empty())
        .for_each(|(name, value)| tags.add_property(name, value));
    let name = fields.find(|it| ["name", "id"].iter().any(|name| it.0.eq_ignore_ascii_case(name)));
    let min = corner + DVec2::from(entity.px) - DVec2::from(entity.pivot) * size;
    let figure = if size == DVec2::ZERO { Figure::Point } else { Figure::Box };
    Object {
        name: name.map_or_default(|it| shortened(it.1)),
        class: shortened(&entity.class),
        tags: (tags, Rc::default()),
        outline: Outline {
            figure,
            placement: DAffine2::from_scale_angle_translation(size, 0.0, min),
        },
        tile: None,
        trouble: None,
    }
}

//! The parts of LDtk's JSON that bear on walls and markers.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Deserializer};

use crate::formats::Fault;

/// The most records in a file. Each tile of a picture layer is one.
const MAX_RECORDS: usize = 1 << 22;

pub(super) fn parse(text: &str) -> Result<Part, Fault> {
    if text.bytes().filter(|&it| it == b'{').count() > MAX_RECORDS {
        return Err(Fault::invalid(format_args!(
            "it is past the limit of {MAX_RECORDS} tiles and other records"
        )));
    }
    serde_json::from_str(text)
        .map_err(|why| Fault::invalid(format_args!("it is not a whole LDtk file: {why}")))
}

/// A project, a world or a level. A level's own file is one too.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Part {
    pub identifier: Box<str>,
    pub defs: Box<Definitions>,
    pub worlds: Box<[Part]>,
    pub levels: Box<[Part]>,
    pub world_layout: Option<Box<str>>,
    pub world_x: i32,
    pub world_y: i32,
    pub world_depth: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    pub external_rel_path: Option<String>,
    pub layer_instances: Option<Box<[Instance]>>,
}

impl Part {
    /// A level's top left corner in its world, and the opposite one, in pixels.
    pub fn corners(&self) -> [DVec2; 2] {
        let min = dvec2(self.world_x.into(), self.world_y.into());
        [min, min + dvec2(self.px_wid.into(), self.px_hei.into())]
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub tilesets: Vec<TilesetDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub identifier: String,
    #[serde(default)]
    pub int_grid_values: Vec<Value>,
    #[serde(default)]
    pub int_grid_values_groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Value {
    /// Early releases go by its place in the list.
    #[serde(rename = "value")]
    pub number: Option<u32>,
    pub identifier: Option<String>,
    pub group_uid: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct Group {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TilesetDefinition {
    pub uid: i64,
    #[serde(default)]
    pub enum_tags: Vec<EnumTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

/// A layer of one level.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Instance {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub width: u32,
    #[serde(rename = "__cHei")]
    pub height: u32,
    #[serde(rename = "__gridSize")]
    grid_size: Option<std::num::NonZeroU16>,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub visible: Option<bool>,
    #[serde(rename = "intGridCsv", default)]
    pub values: Vec<u32>,
    #[serde(default)]
    pub grid_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

impl Instance {
    /// The pixels of a cell's side.
    pub fn side(&self) -> f64 {
        self.grid_size.map_or(16, u16::from).into()
    }

    pub fn offset(&self) -> DVec2 {
        dvec2(self.offset_x, self.offset_y)
    }
}

#[derive(Deserialize)]
pub(super) struct PlacedTile {
    pub px: [f32; 2],
    /// Its number in the tileset, from 0.
    pub t: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub class: String,
    #[serde(rename = "__tags", default, deserialize_with = "simple_list")]
    pub tags: Vec<String>,
    #[serde(rename = "__pivot", default)]
    pub pivot: [f64; 2],
    pub px: [f64; 2],
    #[serde(default)]
    pub width: f64,
    #[serde(default)]
    pub height: f64,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__value", default, deserialize_with = "simple")]
    pub value: Option<String>,
}

/// A word, a number or a truth value. Lists and records are passed over, however long they are.
fn simple<'de, D: Deserializer<'de>>(json: D) -> Result<Option<String>, D::Error> {
    let text = <&serde_json::value::RawValue>::deserialize(json)?.get();
    let is_simple = !text.starts_with(['[', '{', 'n']);
    Ok(is_simple.then(|| serde_json::from_str(text).unwrap_or_else(|_| text.into())))
}

/// A list of words, unless it is longer than anyone would write.
fn simple_list<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<String>, D::Error> {
    let text = <&serde_json::value::RawValue>::deserialize(json)?.get();
    Ok(if text.len() < 4096 { serde_json::from_str(text).unwrap_or_default() } else { Vec::new() })
}

// Draws a whole pane of the map in one pass: its tiles, then what a search knew at one step.
// Colours are mixed in sRGB, as egui mixes them, and made linear at the end.

struct Params {
    // Left, top, right and bottom, in clip space.
    pane: vec4<f32>,
    colours: array<vec4<f32>, 9>,
    // The pixel of the point (0, 0).
    origin: vec2<f32>,
    // The cell with the lowest column and row.
    first: vec2<i32>,
    size: vec2<i32>,
    // Pixels a cell.
    zoom: f32,
    step: u32,
    flags: u32,
}

const BACKDROP = 0; const EXPLORED = 1; const BACKWARD = 2; const FRONTIER = 3;
const DARK = 4; const LIGHT = 5; const RAMP = 6;

const HEXES = 1u; const CHEQUERED = 2u; const OVERLAID = 4u; const WHOLE_MAP = 8u;
const BY_COLUMNS = 16u; const SHIFTS_EVEN = 32u;
const HAS_VALUE = 0x10000u; const FROM_GOAL = 0x20000u;

const GROUND = 0u; const WALL = 1u; const OUTSIDE = 255u;
const PAGE = 16u;
const TILE_PIXELS = 256.0;
const HEX_PITCH = 0.8660254;

@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<uniform> params: Params;
@group(constants::MATERIAL_BIND_GROUP) @binding(1) var tiles: texture_2d_array<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(2) var tile_sampler: sampler;
// A byte a cell.
@group(constants::MATERIAL_BIND_GROUP) @binding(3) var<storage, read> terrain: array<u32>;
// See overlay.rs.
@group(constants::MATERIAL_BIND_GROUP) @binding(4) var<storage, read> overlay: array<u32>;

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> @builtin(position) vec4<f32> {
    return vec4(mix(params.pane.xw, params.pane.zy, corner.xy + 0.5), 0.5, 1.0);
}

fn has(flag: u32) -> bool {
    return (params.flags & flag) != 0u;
}

fn colour(index: i32) -> vec3<f32> {
    return params.colours[index].rgb;
}

fn terrain_at(cell: vec2<i32>) -> u32 {
    let at = cell - params.first;
    if any(at < vec2(0)) || any(at >= params.size) {
        return OUTSIDE;
    }
    let index = u32(at.y * params.size.x + at.x);
    return (terrain[index / 4u] >> (index % 4u * 8u)) & 0xffu;
}

// `local` runs from -0.5 to 0.5 across the cell.
fn tile(kind: u32, cell: vec2<i32>, local: vec2<f32>) -> vec3<f32> {
    if kind == GROUND && has(CHEQUERED) {
        let light = f32((cell.x + params.size.y - 1 - cell.y) & 1);
        return mix(colour(DARK), colour(LIGHT), mix(0.5, light, smoothstep(2.0, 5.0, params.zoom)));
    }
    // Mirroring some tiles hides the repetition.
    let mirrored = kind != WALL && ((u32(cell.x * 73 + cell.y * 151) * 2654435761u) >> 31u) == 1u;
    let uv = vec2(select(local.x, -local.x, mirrored), local.y) + 0.5;
    return textureSampleLevel(tiles, tile_sampler, uv, kind, log2(TILE_PIXELS / params.zoom)).rgb;
}

// How much of the pixel lies inside an outline that is this far away, in cells.
fn inside(distance: f32) -> f32 {
    return saturate(0.5 - distance * params.zoom);
}

fn rounded_square(local: vec2<f32>, radius: f32) -> f32 {
    let corner = abs(local) - 0.5 + radius;
    return length(max(corner, vec2(0.0))) + min(max(corner.x, corner.y), 0.0) - radius;
}

// Swaps the axes of flat-top hexes, so that one formula serves both kinds.
fn as_rows(vector: vec2<f32>) -> vec2<f32> {
    return select(vector, vector.yx, has(BY_COLUMNS));
}

fn hexagon(local: vec2<f32>) -> f32 {
    let away = abs(as_rows(local));
    return max(away.x, dot(away, vec2(0.5, HEX_PITCH))) - 0.5;
}

// Fades fine detail out as cells get too small to hold it.
fn detail() -> f32 {
    return smoothstep(4.0, 12.0, params.zoom);
}

fn square_tile(kind: u32, cell: vec2<i32>, local: vec2<f32>) -> vec3<f32> {
    var shade = tile(kind, cell, local);
    if params.zoom < 4.0 {
        return shade;
    }
    if kind == WALL && terrain_at(cell + vec2(0, 1)) != WALL {
        shade *= 1.0 - 0.36 * inside(0.27 - local.y);
    }
    // Where a patch of one terrain turns a corner, round it off.
    let toward = vec2<i32>(sign(local));
    let beside = terrain_at(cell + vec2(toward.x, 0));
    let beyond = terrain_at(cell + vec2(0, toward.y));
    var on_wall = f32(kind == WALL);
    if beside != kind && beyond != kind && max(beside, beyond) != OUTSIDE {
        let joined = kind > beside && terrain_at(cell + toward) == kind;
        let enclosed = beside == beyond && beside != WALL;
        if kind == WALL || (!joined && beside != WALL && beyond != WALL && (enclosed || kind > max(beside, beyond))) {
            let cover = inside(rounded_square(local, select(0.42, 0.2, kind == WALL)));
            shade = mix(tile(min(beside, beyond), cell, local), shade, cover);
            on_wall *= cover;
        }
    }
    let shadow = f32(terrain_at(cell - vec2(0, 1)) == WALL) * (1.0 - smoothstep(-0.5, -0.2, local.y));
    let line = 1.0 - inside(max(abs(local.x), abs(local.y)) - 0.5 + 0.7 / params.zoom);
    return shade * (1.0 - (1.0 - on_wall) * detail() * (0.3 * shadow + 0.17 * line));
}

fn hex_tile(kind: u32, cell: vec2<i32>, local: vec2<f32>) -> vec3<f32> {
    var shade = tile(kind, cell, local * as_rows(vec2(1.0, HEX_PITCH)));
    if kind == WALL {
        shade *= 1.0 - 0.36 * detail() * (1.0 - inside(hexagon(local + vec2(0.0, 0.17))));
    }
    return mix(shade, colour(BACKDROP), 0.7 * detail() * (1.0 - inside(hexagon(local) + 0.018)));
}

// The colour that the search lays over a cell, and how strongly.
fn tint(cell: vec2<i32>) -> vec4<f32> {
    let at = vec2<u32>(cell - params.first);
    let page = overlay[at.y / PAGE * ((u32(params.size.x) + PAGE - 1u) / PAGE) + at.x / PAGE];
    if page == 0u {
        return vec4(0.0);
    }
    let first = page + (at.y % PAGE * PAGE + at.x % PAGE) * 3u;
    let queued = overlay[first] <= params.step;
    let expanded = overlay[first + 1u] <= params.step;
    let flags = overlay[first + 2u];
    if (flags & HAS_VALUE) != 0u && (expanded || has(WHOLE_MAP)) {
        let place = f32(flags & 0xffffu) / 65535.0 * 2.0;
        let low = mix(colour(RAMP), colour(RAMP + 1), saturate(place));
        return vec4(mix(low, colour(RAMP + 2), saturate(place - 1.0)), select(0.55, 0.85, expanded));
    }
    if expanded {
        return vec4(colour(select(EXPLORED, BACKWARD, (flags & FROM_GOAL) != 0u)), 0.38);
    }
    return vec4(colour(FRONTIER), select(0.0, 0.42, queued));
}

fn hex_centre(point: vec2<f32>, row: f32) -> vec2<f32> {
    let shift = 0.5 * f32((i32(row) + i32(has(SHIFTS_EVEN))) & 1);
    return vec2(floor(point.x - shift) + 0.5 + shift, 0.5 + row * HEX_PITCH);
}

fn shade_at(pixel: vec2<f32>) -> vec3<f32> {
    let point = (pixel - params.origin) / params.zoom;
    var centre = floor(point) + 0.5;
    var cell = vec2<i32>(floor(point));
    if has(HEXES) {
        let turned = as_rows(point);
        let above = floor((turned.y - 0.5) / HEX_PITCH);
        let row = above + f32(distance(turned, hex_centre(turned, above + 1.0)) < distance(turned, hex_centre(turned, above)));
        centre = as_rows(hex_centre(turned, row));
        cell = vec2<i32>(as_rows(vec2(floor(hex_centre(turned, row).x - 0.25), row)));
    }
    let kind = terrain_at(cell);
    if kind == OUTSIDE {
        return colour(BACKDROP);
    }
    let local = point - centre;
    var shade: vec3<f32>;
    var outline: f32;
    if has(HEXES) {
        shade = hex_tile(kind, cell, local);
        outline = hexagon(local);
    } else {
        shade = square_tile(kind, cell, local);
        outline = rounded_square(local, 0.2);
    }
    if has(OVERLAID) && kind != WALL {
        let over = tint(cell);
        shade = mix(shade, over.rgb, over.a * mix(1.0, inside(outline + 0.055), detail()));
    }
    return shade;
}

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    var shade = shade_at(pixel.xy);
    // Where a pixel spans more than a cell, one sample would lose thin walls.
    if params.zoom < 1.5 {
        shade = (shade + shade_at(pixel.xy + vec2(0.5, 0.0)) + shade_at(pixel.xy + vec2(0.0, 0.5)) + shade_at(pixel.xy + 0.5)) / 4.0;
    }
    return vec4(select(pow((shade + 0.055) / 1.055, vec3(2.4)), shade / 12.92, shade <= vec3(0.04045)), 1.0);
}

//! Times `bevy_courser` beside the crates that it competes with, and prints Markdown tables.

mod budget;
mod costs;
mod crowds;
mod dodgy;
mod editing;
mod features;
mod flying;
mod free;
mod lifelong;
mod maps;
mod peers;
mod plain;
mod plugin;
mod routes;
mod scaling;
mod snapshots;
mod storeys;
mod table;
mod timing;
mod worlds;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

const INSTANCES: &str = "sortation_small_0_200:450,sortation_small_0_600:450,\
    room-64-64-8_0_500:640,room-64-64-8_0_1000:640,ost003d_0_2000:1000";

#[derive(Parser)]
struct Args {
    /// A folder with Moving AI scenarios and their maps under `movingai/FAMILY/`, and version 2
    /// scenarios under `dynamic/`
    data: PathBuf,
    /// The tables to print. Without any, it prints all
    tables: Vec<Topic>,
    /// Only the maps whose names contain this
    #[arg(long, default_value = "")]
    maps: String,
    /// The threads of Bevy's compute pool
    #[arg(long, default_value = "1")]
    threads: usize,
    /// How many steps each crowd is followed for
    #[arg(long, default_value = "10000")]
    steps: u32,
    /// Guided-PIBT's `benchmark-lifelong` folder. Without it, `lifelong` prints nothing
    #[arg(long)]
    lifelong: Option<PathBuf>,
    /// The instances to take from there, each with its steps
    #[arg(long, value_delimiter = ',', default_value = INSTANCES)]
    instances: Vec<String>,
    /// How many of the four kinds of game to play on each
    #[arg(long, default_value = "4")]
    games: usize,
    /// Only the scenes of `free` whose names contain this
    #[arg(long, default_value = "")]
    scenes: String,
    /// How many agents each of those has
    #[arg(long, value_delimiter = ',', default_value = "100,1000,10000")]
    agents: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Topic {
    /// Eight-way routes on maps at rest
    Routes,
    /// Four-way maps
    FourWay,
    /// Weighted and hex maps, at rest and between edits
    Costs,
    /// Six weighted floors with barriers and stairs
    Storeys,
    /// Free moves in 3D
    Flying,
    /// The time that a unit of work takes
    Work,
    /// The worst ticks of hard games
    Ticks,
    /// Knights on a board of 1000 × 1000
    Knights,
    /// Placing and removing one wall
    Walls,
    /// Edits between queries
    Dynamic,
    /// 10,000 agents through each plugin
    Plugin,
    /// Solid agents with ever new goals
    Crowds,
    /// Their goals a step, on Guided-PIBT's instances
    Lifelong,
    /// Agents that walk at any angle, beside `dodgy_2d`
    Free,
    /// Taking and restoring snapshots of 1,000 agents
    Snapshots,
    /// Time and memory as the map grows
    Scaling,
    /// Flow fields and their repair
    Fields,
    /// Each feature on a small and a large map
    Features,
    /// Barriers, heights, floors, cost layers and links
    Worlds,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let maps = maps::load(&args.data.join("movingai"), &args.maps)?;
    let wanted = |topic: &&Topic| args.tables.is_empty() || args.tables.contains(topic);
    for topic in Topic::value_variants().iter().filter(wanted) {
        match topic {
            Topic::Routes => routes::eight_way(&maps),
            Topic::FourWay => routes::four_way(&maps),
            Topic::Costs => costs::each_ground(&maps),
            Topic::Storeys => storeys::routes(),
            Topic::Flying => flying::routes(),
            Topic::Work => budget::work(),
            Topic::Ticks => budget::ticks(),
            Topic::Knights => routes::knights(),
            Topic::Walls => editing::walls(&maps),
            Topic::Dynamic => editing::dynamic(&args.data.join("dynamic"))?,
            Topic::Plugin => {
                plugin::crowd(&maps, args.threads);
                plugin::weighted(&maps, args.threads);
            }
            Topic::Crowds => crowds::lifelong(&maps, &args.maps, args.steps),
            Topic::Lifelong => {
                if let Some(folder) = &args.lifelong {
                    lifelong::throughput(folder, &args.instances, args.games)?;
                }
            }
            Topic::Free => {
                free::scenes(&maps, &args.scenes, &args.agents);
                free::group_orders(&args.agents);
            }
            Topic::Snapshots => snapshots::each_size(),
            Topic::Fields => features::fields(&maps),
            Topic::Features => features::questions(),
            Topic::Worlds => {
                worlds::each_kind();
                worlds::questions();
            }
            Topic::Scaling => scaling::sizes(),
        }
    }
    Ok(())
}

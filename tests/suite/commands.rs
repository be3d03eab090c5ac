//! The command line, as a script calls it.

use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n...@.\n.@.@.\n...@.\n";
const SCENARIO: &str = "version 1\n0\tgone/my map.map\t5\t3\t0\t0\t2\t2\t4.00\n\
                        0\tgone/my map.map\t5\t3\t0\t0\t4\t0\t-1\n";

struct Folder(TempDir);

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("my map.map", MAP).write("a.map", MAP).write("a.scen", SCENARIO);
        folder
    }

    fn write(&self, name: &str, text: &str) -> &Self {
        fs::write(self.0.path().join(name), text).unwrap();
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_courser"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    fn feed(&self, line: &str, input: &str) -> Outcome {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Outcome { status: output.status.code().unwrap(), out, err }
    }

    fn run(&self, line: &str) -> Outcome {
        self.feed(line, "")
    }
}

impl Outcome {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    fn refuses(&self, cause: &str) {
        assert!(
            self.status == 2 && self.out.is_empty() && self.err.contains(cause),
            "{}",
            self.err
        );
    }
}

#[test]
fn route_prints_a_cell_a_line() {
    let outcome = Folder::new().run("route a.map --from 0,0 --to 2,0");
    assert_eq!((outcome.status, outcome.out.as_str()), (0, "[0, 0]\n[1, 0]\n[2, 0]\n"));
}

#[test]
fn route_knows_each_kind_of_move() {
    let folder = Folder::new();
    folder.write("open.txt", "....\n....\n....\n");
    for (moves, cost) in [("four", 3.0), ("eight", 2.414), ("hex", 2.0), ("knight", 1.0)] {
        let report = folder
            .run(&format!("route open.txt --from 0,0 --to 1,2 --moves {moves} --json"))
            .json();
        assert!((report["cost"].as_f64().unwrap() - cost).abs() < 1e-3, "{moves}: {report}");
        assert_eq!((&report["found"], &report["cells"][0]), (&json!(true), &json!([0, 0])));
    }
}

#[test]
fn route_takes_an_algorithm_and_a_weight() {
    let folder = Folder::new();
    folder.write("open.txt", &"..........\n".repeat(10));
    let report = |options| {
        folder.run(&format!("route open.txt --from 0,0 --to 9,9 --json {options}")).json()
    };
    assert_eq!(report("--algorithm dijkstra")["expanded"], 100);
    assert_eq!(report("--algorithm astar")["expanded"], 10);
    assert_eq!(report("--heuristic Octile --weight 2")["shortest"], false);
    folder.run("route open.txt --from 0,0 --to 9,9 --weight nan").refuses("from 0 to 1000");
}

#[test]
fn route_exits_with_one_when_there_is_none() {
    for goal in ["4,0", "1,1"] {
        let outcome = Folder::new().run(&format!("route a.map --from 0,0 --to {goal}"));
        assert_eq!((outcome.status, outcome.out.as_str()), (1, "No path found\n"));
    }
}

#[test]
fn route_draws_a_picture_with_the_route_in_it() {
    let folder = Folder::new();
    assert_eq!(folder.run("route a.map --from 0,0 --to 2,0 --image a.png").status, 0);
    let picture = tiny_skia::Pixmap::decode_png(&folder.read("a.png")).unwrap();
    let red_at = |x: u32, y: u32| picture.pixel(x * 64 + 32, y * 64 + 32).unwrap().red();
    assert_eq!((picture.width(), picture.height()), (5 * 64, 3 * 64));
    assert!(red_at(1, 0) > red_at(1, 1) && red_at(1, 1) > red_at(4, 1), "route, wall, ground");
}

#[test]
fn bad_input_names_its_cause_and_exits_with_two() {
    let folder = Folder::new();
    folder.write("bad.txt", "...\n.?.\n");
    folder.run("route bad.txt --from 0,0 --to 1,1").refuses("bad.txt, line 2: '?' is no cell");
    folder.run("bad.txt").refuses("bad.txt, line 2");
    folder.run("route gone.txt --from 0,0 --to 1,1").refuses("gone.txt: ");
    folder.run("route a.map --from -1,0 --to 1,1").refuses("--from -1,0 is outside a.map");
    folder.run("route a.map --from 0,0 --to 1,1 --heuristic best").refuses("manhattan");
    folder.run("knight --size 100000").refuses("past the limit");
}

#[test]
fn no_output_overwrites_an_input() {
    let folder = Folder::new();
    folder.run("route a.map --from 0,0 --to 2,0 --image a.map").refuses("a.map");
    folder.run("bench a.scen --map a.map --routes ./a.map").refuses("would destroy it");
    folder.run("bench a.scen --routes a.scen").refuses("would destroy it");
    assert_eq!((folder.read("a.map"), folder.read("a.scen")), (MAP.into(), SCENARIO.into()));
}

#[test]
fn knight_prints_the_fewest_moves() {
    let folder = Folder::new();
    let input =
        "\u{feff}6\r\n5 2 5 4\r\n1 1 2 2\r\n\r\n1,1,8,8\r\n1\t1\t8\t7\r\n2 1 3 3\r\n4 6 4 6";
    assert_eq!(folder.feed("knight", input).out, "2\n4\n6\n5\n1\n0\n");
    let centre = folder.feed("knight --size 3", "1\n1 1 2 2\n");
    assert_eq!((centre.status, centre.out.as_str()), (0, "-1\n"));
    assert_eq!(folder.feed("knight --map a.map", "2\n1 1 2 2\n1 1 3 2\n").out, "-1\n1\n");
}

#[test]
fn knight_refuses_input_that_does_not_add_up() {
    let folder = Folder::new();
    folder.feed("knight", "2\n1 1 2 2\n").refuses("line 2: x1 of knight 2 of 2 is missing");
    folder.feed("knight", "1\n1 1 2 2\n3 3 4 4").refuses("line 3: there are more knights");
    folder.feed("knight --size 8", "1\n1 1 9 2").refuses("line 2: x2 is 9");
    folder.feed("knight", "").refuses("the number of knights is missing");
}

#[test]
fn bench_checks_lengths_and_writes_routes() {
    let folder = Folder::new();
    let outcome = folder.run("bench a.scen --json --routes routes.txt");
    let report = outcome.json();
    assert_eq!((outcome.status, &report["queries"], &report["wrong"]), (0, &json!(2), &json!(0)));
    let routes = String::from_utf8(folder.read("routes.txt")).unwrap();
    assert!(routes.starts_with("[[0,0],") && routes.ends_with("[2,2]]\nnull\n"), "{routes}");

    let wrong = folder
        .write("a.scen", &SCENARIO.replace("4.00", "3.41"))
        .run("bench a.scen --engine astar");
    assert!(
        wrong.status == 1 && wrong.err.contains("a.scen, line 2: found 4.000"),
        "{}",
        wrong.err
    );
    folder
        .write("a.scen", &SCENARIO.replace("\t2\t2", "\t2\t9"))
        .run("bench a.scen")
        .refuses("line 2: (2, 9)");
}

#[test]
fn bench_applies_the_patches_of_a_version_two_scenario() {
    let folder = Folder::new();
    folder.write("b.patch", "type patch\npatches 1\npatch 0\nheight 2\nwidth 1\nmap\n@\n@\n");
    let header = "version 2\nheight 2\nwidth 3\ncost 1 octile\npatch b.patch\ncommands\n";
    folder.write("b.scen", &format!("{header}Q 0 0 0 2 0 2\nP 0 0 1 0\nQ 0 0 0 2 0 -1\n"));
    let report = folder.run("bench b.scen --json").json();
    assert_eq!((&report["queries"], &report["wrong"]), (&json!(2), &json!(0)));
    folder
        .write("b.scen", &format!("{header}P 0 0 1 1\n"))
        .run("bench b.scen")
        .refuses("line 7: patch 0 reaches");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::new();
    folder.write("long.txt", &".".repeat(16_000));
    let mut child = folder.command("route long.txt --from 0,0 --to 15999,0").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[cfg(all(feature = "app", target_os = "linux"))]
fn without_a_display_the_app_says_so_in_one_sentence() {
    let outcome = Folder::new().run("");
    assert!(outcome.status == 1 && outcome.err.lines().count() == 1, "{}", outcome.err);
    assert!(outcome.err.contains("display"), "{}", outcome.err);
}

#[test]
fn crowd_writes_a_plan_and_refuses_repeats_by_line() {
    let folder = Folder::new();
    let scenario = |trips: &[&str]| {
        let rows = trips.iter().map(|ends| format!("0;a.map;5;3;{ends};2,5\n"));
        format!("Monday's run\nversion 1\n{}", rows.collect::<Vec<_>>().concat())
    };
    folder.write("a.scen", &scenario(&["0;0;2;0", "2;0;0;0", "0;2;2;0", "0;2;4;0"]));
    let solved = folder.run("crowd a.map a.scen --agents 2 --plan plan --json");
    let report: Value = serde_json::from_str(&solved.out).unwrap();
    assert_eq!(
        (solved.status, &report["solved"], &report["lower_bound"]),
        (0, &json!(true), &json!(4))
    );
    let plan = String::from_utf8(folder.read("plan")).unwrap();
    assert!(plan.starts_with("[[0,0],[2,0]]\n") && plan.ends_with("[[2,0],[0,0]]\n"));

    let repeated = folder.run("crowd a.map a.scen --agents 3");
    assert!(
        repeated.status == 2 && repeated.err.contains("line 5: this goal is that of line 3 too")
    );
    folder.write("a.scen", &scenario(&["4;0;4;2", "4;2;4;0"]));
    assert_eq!(folder.run("crowd a.map a.scen --agents 2").status, 1);
    assert_eq!(folder.run("crowd a.map a.scen --agents 3").status, 2);
}

#[test]
fn convert_says_what_it_leaves_out_and_never_writes_an_editors_file() {
    let folder = Folder::new();
    folder.write("a.courser", crate::scenes::VERSION_1).write("level.tmx", "<map/>");
    let lossy = folder.run("convert a.courser b.txt");
    assert!(
        lossy.err.contains("leaves out terrain and its costs, links, the hex shape"),
        "{}",
        lossy.err
    );
    assert_eq!((lossy.status, folder.read("b.txt")), (0, b"..#..\n..#..\n..#..\n".into()));
    for line in [
        "convert a.map b.png",
        "convert b.png b.courser",
        "convert b.courser b.map",
        "convert a.courser c.courser",
    ] {
        let outcome = folder.run(line);
        assert_eq!((outcome.status, outcome.err), (0, String::new()));
    }
    assert_eq!(folder.read("b.map"), MAP.as_bytes());
    assert!(
        String::from_utf8(folder.read("c.courser"))
            .unwrap()
            .contains("switches = [\"collisions\"]")
    );
    assert_eq!(
        (folder.run("convert a.map level.tmx").status, folder.read("level.tmx")),
        (2, b"<map/>".into())
    );
}

#[test]
fn an_unclear_map_lists_the_option_that_settles_it() {
    let folder = Folder::new();
    let size = "width=\"3\" height=\"1\"";
    folder.write(
        "a.tmx",
        &format!("<map {size}><layer {size}><data encoding=\"csv\">4,7,4</data></layer></map>"),
    );
    let asked = folder.run("route a.tmx --from 0,0 --to 2,0");
    assert!(
        asked.status == 2 && asked.err.contains("7 (1 cell)\nList them with --walls"),
        "{}",
        asked.err
    );
    assert_eq!(folder.run("route a.tmx --from 0,0 --to 2,0 --walls 7").status, 1);
    let dear =
        folder.run("route a.tmx --from 0,0 --to 2,0 --walls none --cost 7=3 --moves four --json");
    assert_eq!(serde_json::from_str::<Value>(&dear.out).unwrap()["cost"], json!(4.0));
}

#[test]
fn knight_reads_its_input_as_people_type_it() {
    for input in [
        "Knights: round 1\r\n2\r\n\r\nx1;y1;x2;y2\r\n1;1;8;8\r\n5.0;2;5;4",
        "\u{feff}2 (1, 1) (8, 8)\n[5, 2]\t[5, 4]",
    ] {
        assert_eq!(Folder::new().feed("knight", input).out, "6\n2\n");
    }
}

#[test]
fn a_route_may_join_a_maps_own_markers_and_tells_how_that_was_read() {
    let folder = Folder::new();
    folder.write("a.tmx", include_str!("../fixtures/cases/spawn-among-walls.tmx"));
    let Outcome { status, out, err } = folder.run("route a.tmx --from spawn --to 1,0");
    assert_eq!((status, out.as_str()), (0, "[0, 0]\n[1, 0]\n"));
    assert!(
        err.starts_with("a.tmx: Used 1 object in layer Obstacles. Left out")
            && err.lines().count() == 1
    );
    let Outcome { status, err, .. } = folder.run("route a.tmx --from spawn --to exit");
    assert!(status == 2 && err.contains("\"hero\""), "{err}");
}

//! Names each part of the plugin once, whichever version of Bevy it is built for, and what several readers share.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let has = |feature: &str| {
        std::env::var_os(format!("CARGO_FEATURE_{feature}").to_uppercase()).is_some()
    };
    let (older, newer) = (has("plugin"), has("plugin_0_20"));
    // Tools turn every feature on. That includes the app, and so builds for the app's Bevy.
    if older && newer && !(has("app") && has("asset") && has("gizmos") && has("gizmos_0_20")) {
        println!(
            "cargo::error=bevy_courser has features for both Bevy 0.19 and 0.20. Set `default-features = false`, \
             and use either `plugin`, `asset` and `gizmos` for 0.19, or those that end in `_0_20`."
        );
    }
    let parts =
        ["plugin", "asset", "gizmos"].map(|part| (part, has(part) || has(&format!("{part}_0_20"))));
    let levels = ["tiled", "ldtk", "png"].into_iter().any(has);
    for (name, is_on) in parts.into_iter().chain([("bevy_0_20", newer), ("levels", levels)]) {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if is_on {
            println!("cargo::rustc-cfg={name}");
        }
    }
}

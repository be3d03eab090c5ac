// All that differs between Bevy 0.19 and 0.20. It is included at the root of the library, the binary
// and the tests, where a crate that is renamed has its new name in every module.

#[cfg(all(plugin, not(bevy_0_20)))]
extern crate bevy_app_0_19 as bevy_app;
#[cfg(all(asset, not(bevy_0_20)))]
extern crate bevy_asset_0_19 as bevy_asset;
#[cfg(all(gizmos, not(bevy_0_20)))]
extern crate bevy_color_0_19 as bevy_color;
#[cfg(all(plugin, not(bevy_0_20)))]
extern crate bevy_diagnostic_0_19 as bevy_diagnostic;
#[cfg(all(plugin, not(bevy_0_20)))]
extern crate bevy_ecs_0_19 as bevy_ecs;
#[cfg(all(gizmos, not(bevy_0_20)))]
extern crate bevy_gizmos_0_19 as bevy_gizmos;
#[cfg(all(plugin, not(bevy_0_20)))]
extern crate bevy_reflect_0_19 as bevy_reflect;
#[cfg(all(plugin, not(bevy_0_20)))]
extern crate bevy_tasks_0_19 as bevy_tasks;
#[cfg(all(plugin, not(bevy_0_20)))]
extern crate bevy_time_0_19 as bevy_time;
#[cfg(all(plugin, not(bevy_0_20)))]
extern crate bevy_transform_0_19 as bevy_transform;
#[cfg(not(bevy_0_20))]
extern crate glam_0_32 as glam;
#[cfg(bevy_0_20)]
extern crate glam_0_32 as _;
#[cfg(bevy_0_20)]
extern crate glam_0_33 as glam;

#[cfg(all(plugin, not(bevy_0_20)))]
#[allow(dead_code, reason = "only the library observes removals")]
type OnRemove<'w, 't, B> = bevy_ecs::observer::On<'w, 't, bevy_ecs::lifecycle::Remove, B>;
#[cfg(bevy_0_20)]
#[allow(dead_code, reason = "only the library observes removals")]
type OnRemove<'w, 't, B> = bevy_ecs::observer::On<'w, 't, bevy_ecs::lifecycle::Remove<B>>;

#[cfg(all(plugin, not(bevy_0_20)))]
#[allow(dead_code, reason = "only the library observes additions")]
type OnAdd<'w, 't, B> = bevy_ecs::observer::On<'w, 't, bevy_ecs::lifecycle::Add, B>;
#[cfg(bevy_0_20)]
#[allow(dead_code, reason = "only the library observes additions")]
type OnAdd<'w, 't, B> = bevy_ecs::observer::On<'w, 't, bevy_ecs::lifecycle::Add<B>>;

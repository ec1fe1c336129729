// Written by `patchcue ids`. Edits here are lost when it runs again.

#[allow(dead_code)]
pub const CUE_BANG_LARGE: &str = "bang_large";

#[allow(dead_code)]
pub const CUE_BANG_MEDIUM: &str = "bang_medium";

#[allow(dead_code)]
pub const CUE_BANG_SMALL: &str = "bang_small";

#[allow(dead_code)]
pub const CUE_EXTRA_LIFE: &str = "extra_life";

#[allow(dead_code)]
pub const CUE_FIRE: &str = "fire";

#[allow(dead_code)]
pub const CUE_HYPERSPACE: &str = "hyperspace";

#[allow(dead_code)]
pub const CUE_SHIP_DEATH: &str = "ship_death";

#[allow(dead_code)]
pub const CUE_THRUST: &str = "thrust";

#[allow(dead_code)]
pub const CUE_THUD: &str = "thud";

#[allow(dead_code)]
pub const CUE_WAVE_CLEAR: &str = "wave_clear";

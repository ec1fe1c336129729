//! Writes the first inputs of the `built` target to a folder: honest files, less their checksums.

use std::error::Error;
use std::path::PathBuf;

use patchcue::Settings;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder")?);
    let bank = patchcue_fuzz::honest_bank();
    let plans = bank.plans(&Settings::default())?;
    let modules = plans.cues.values().map(|plan| plan.module().to_bytes());
    let others = [plans.mixer.ok_or("no mixer")?.module().to_bytes(), bank.build(&Settings::default())?];
    for (index, bytes) in modules.chain(others).enumerate() {
        std::fs::write(folder.join(format!("seed-{index}")), &bytes[..bytes.len() - size_of::<u64>()])?;
    }
    Ok(())
}

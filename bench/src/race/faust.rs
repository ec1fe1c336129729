//! Faust: every form of a sound, in each of its modes and with each compiler. The builds are timed
//! once, and the fastest few are kept under `target` until a source changes.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

use super::job::Job;
use super::{Form, program};
use crate::{Result, in_repository, process, timing};

const MODES: [&str; 3] = ["-scal", "-vec -vs 16", "-vec -vs 32"];
const COMPILERS: [&str; 2] = ["g++", "clang++"];
const FLAGS: [&str; 4] = ["-std=c++17", "-O3", "-march=native", "-ffast-math"];
const FINALISTS: usize = 2;

/// The forms whose names start with `family`.
pub fn forms(job: &Job, family: &str) -> Result<Vec<Form>> {
    let sources = in_repository("bench/peers/faust");
    let source = sources.join(job.name).with_extension("dsp");
    let (text, mut hasher) = (fs::read_to_string(&source)?, DefaultHasher::new());
    (&text, fs::read(sources.join("parts.lib"))?, fs::read(sources.join("host.cpp"))?, MODES, FLAGS)
        .hash(&mut hasher);
    let folder =
        in_repository("target/peers/faust").join(format!("{}-{family}-{:016x}", job.name, hasher.finish()));
    let list = folder.join("finalists");
    if !list.exists() {
        eprintln!("Building `{}` for Faust, in its {family} forms", job.name);
        fs::create_dir_all(&folder)?;
        let mut builds = Vec::new();
        for form in
            text.lines().filter(|line| line.starts_with(family)).filter_map(|line| line.split(' ').next())
        {
            for mode in MODES {
                builds.extend(build(&source, form, mode, &folder)?);
            }
        }
        let time = |name: &String| Ok(program::run(&mut Command::new(folder.join(name)), job)?.seconds);
        let mut ranking: Vec<_> = timing::best_of(2, &builds, time)?.into_iter().zip(builds).collect();
        ranking.sort_by(|a, b| a.0.total_cmp(&b.0));
        fs::write(
            &list,
            ranking.into_iter().take(FINALISTS).map(|(_, name)| name + "\n").collect::<String>(),
        )?;
    }
    let form = |name: &str| {
        let path = folder.join(name);
        Form::new(name, move |job| program::run(&mut Command::new(&path), job))
    };
    Ok(fs::read_to_string(list)?.lines().map(form).collect())
}

/// The names of the programs that the compilers make of one form in one mode.
fn build(source: &Path, form: &str, mode: &str, folder: &Path) -> Result<Vec<String>> {
    let class = folder.join("sound.h");
    let mut faust = Command::new("faust");
    process::output(faust.args(mode.split(' ')).args(["-pn", form, "-o"]).args([&class, source]))?;
    let compile = |compiler| {
        let (name, mut command) = (format!("{form}, {mode}, {compiler}"), Command::new(compiler));
        command.args(FLAGS).arg("-I").arg(folder).arg(source.with_file_name("host.cpp"));
        process::output(command.arg("-o").arg(folder.join(&name))).map(|_| name)
    };
    COMPILERS.into_iter().map(compile).collect()
}

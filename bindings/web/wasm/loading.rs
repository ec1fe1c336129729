//! Loading, in steps that are each short enough to run between two of the worklet's blocks. What
//! takes long, rendering captures and filtering clips, is done by the twin and carried over.

use std::sync::Arc;

use patchcue::nodes::{BLOCK, Clip};
use patchcue::{Error, Mixer};

use crate::host::call;

const MIXER_FILE: &str = "mixer.ron";

/// Takes a path and the file's bytes.
#[unsafe(no_mangle)]
extern "C" fn add_file() -> i32 {
    call(|host, exchange| {
        host.store.fetched().files.insert(exchange.text(), Ok(exchange.bytes().unwrap_or_default()));
        Ok(())
    })
}

/// Takes a path and the reason that there is no such file.
#[unsafe(no_mangle)]
extern "C" fn add_failure() -> i32 {
    call(|host, exchange| {
        host.store.fetched().files.insert(exchange.text(), Err(exchange.text()));
        Ok(())
    })
}

/// Takes a path and one or two channels, which the browser has decoded. An empty loop is none.
#[unsafe(no_mangle)]
extern "C" fn add_audio(rate: f32, loop_start: f64, loop_end: f64) -> i32 {
    call(|host, exchange| {
        let (path, left, right) = (exchange.text(), exchange.floats().unwrap_or_default(), exchange.floats());
        let clip = Clip::new(rate, &left, right.as_deref());
        let clip = Arc::new(clip.with_loop(loop_start as usize..loop_end as usize));
        host.store.made.get_mut().push_back((path.clone(), clip.clone()));
        host.store.clips.insert(path, clip);
        Ok(())
    })
}

/// Replies with each file that compiling has lacked since the last call, and `audio` or `text`.
#[unsafe(no_mangle)]
extern "C" fn take_wanted() -> i32 {
    call(|host, exchange| {
        for wanted in host.store.fetched().wanted.drain(..) {
            exchange.reply(wanted.path);
            exchange.reply(if wanted.is_audio { "audio" } else { "text" });
        }
        Ok(())
    })
}

/// Replies with the path, rate, loop and parts of the next clip that was made here, if there is one.
#[unsafe(no_mangle)]
extern "C" fn take_clip() -> i32 {
    call(|host, exchange| {
        if let Some((path, clip)) = host.store.made.get_mut().pop_front() {
            let loop_frames = clip.loop_frames().unwrap_or_default();
            exchange.reply(path);
            exchange.reply(clip.rate());
            exchange.reply(loop_frames.start);
            exchange.reply(loop_frames.end);
            clip.parts().for_each(|part| exchange.reply_floats(part));
        }
        Ok(())
    })
}

/// Takes a slice of a part of a clip. A `length` other than 0 starts a part of that many floats.
#[unsafe(no_mangle)]
extern "C" fn add_slice(length: usize) -> i32 {
    call(|host, exchange| {
        if length > 0 {
            host.store.parts.push(Vec::with_capacity(length));
        }
        if let Some((part, slice)) = host.store.parts.last_mut().zip(exchange.floats()) {
            part.extend(slice);
        }
        Ok(())
    })
}

/// Makes a clip of the parts. Takes its path, which is empty for a capture.
#[unsafe(no_mangle)]
extern "C" fn finish_clip(rate: f32, loop_start: usize, loop_end: usize) -> i32 {
    call(|host, exchange| {
        let store = &mut host.store;
        let clip = Clip::from_parts(rate, std::mem::take(&mut store.parts));
        let clip = clip.ok_or_else(|| Error::Invalid("a clip arrived incomplete".into()))?;
        let clip = Arc::new(clip.with_loop(loop_start..loop_end));
        match exchange.text() {
            path if path.is_empty() => store.ready.get_mut().push_back(clip),
            path => _ = store.clips.insert(path, clip),
        }
        Ok(())
    })
}

/// Touches memory for the next patch's voices, since the system is slow to hand over fresh pages.
#[unsafe(no_mangle)]
extern "C" fn reserve(bytes: usize) -> i32 {
    call(|host, _| {
        host.store.ballast.push(vec![1; bytes]);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn load_mixer() -> i32 {
    call(|host, _| {
        host.store.forget_captures();
        let mixer = Mixer::load(host.audio.settings(), &host.store, MIXER_FILE)?;
        host.audio.install_mixer(Some(&mixer))
    })
}

/// Takes a cue's name. With `is_strict`, it must play on a bus that there is already.
#[unsafe(no_mangle)]
extern "C" fn load_cue(is_strict: bool) -> i32 {
    call(|host, exchange| {
        host.store.ballast.clear();
        let name = exchange.text();
        host.store.forget_captures();
        let plan = host.audio.compiler(&host.store).load(&format!("{name}.ron"))?;
        if is_strict && !plan.bus().is_empty() {
            host.audio.bus(plan.bus()).map_err(|error| Error::Invalid(format!("{name}.ron: {error}")))?;
        }
        host.audio.install(&name, plan).map(drop)
    })
}

/// Takes a cue's name.
#[unsafe(no_mangle)]
extern "C" fn unload_cue() -> i32 {
    call(|host, exchange| {
        host.audio.uninstall(host.audio.cue(&exchange.text())?.name());
        Ok(())
    })
}

/// Forgets the files.
#[unsafe(no_mangle)]
extern "C" fn finish_load() -> i32 {
    call(|host, _| {
        host.store.fetched().files.clear();
        host.store = Default::default();
        Ok(())
    })
}

/// Takes a cue's name. Replies with the bytes of its voices, a count of triggers and their names,
/// then for each parameter its name, default, range, a count of choices and their names.
#[unsafe(no_mangle)]
extern "C" fn describe() -> i32 {
    call(|host, exchange| {
        let Some(plan) = host.audio.cue(&exchange.text())?.plan() else { return Ok(()) };
        exchange.reply(plan.bytes() - plan.clip_bytes());
        exchange.reply(plan.triggers().len());
        plan.triggers().iter().for_each(|trigger| exchange.reply(trigger));
        for (name, param) in plan.params() {
            exchange.reply(name);
            [param.default, param.min, param.max].into_iter().for_each(|number| exchange.reply(number));
            exchange.reply(param.choices.len());
            param.choices.iter().for_each(|choice| exchange.reply(choice));
        }
        Ok(())
    })
}

/// Takes a cue's name, and plays it for a moment: browsers compile a function when it is first
/// called, and the worklet shares the result. Leaves `voice` an ended play, to check changes on.
#[unsafe(no_mangle)]
extern "C" fn rehearse(voice: u32) -> i32 {
    call(|host, exchange| {
        let cue = host.audio.cue(&exchange.text())?;
        let handle = host.audio.sound(cue).at(host.audio.now()).play()?;
        host.render(4 * BLOCK);
        handle.stop();
        while !handle.has_ended() {
            // This moves on what many unloads have left waiting, which the play may be behind.
            host.audio.notices();
            host.render(BLOCK);
        }
        host.voices.insert(voice, handle);
        Ok(())
    })
}

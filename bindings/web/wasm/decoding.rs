//! Audio files to samples: a page at a time for recordings, and whole for `File` nodes.
//!
//! Any file or stream is opened when it is first named. So if a damaged file stops this module, the page
//! can go on with a fresh one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use patchcue::graph::Files;
use patchcue::graph::limits::MAX_MEMORY_BYTES;
use patchcue::{Bank, Decode, Error, Recording};

use crate::exchange::{Exchange, exchange};
use crate::page_file::PageFile;
use crate::piece::{ClipShape, Parcel, Piece};

#[derive(Default)]
struct Open {
    /// By the page's numbers for their files.
    recordings: BTreeMap<u32, Recording>,
    /// By the player's numbers for its plays.
    streams: BTreeMap<u32, Box<dyn Decode>>,
}

thread_local! {
    static OPEN: RefCell<Open> = RefCell::default();
}

/// As [`exchange`], with an error that is the cause alone.
fn call(body: impl FnOnce(&mut Open, &mut Exchange) -> Result<(), String>) -> i32 {
    exchange(|exchange| OPEN.with_borrow_mut(|open| body(open, exchange)).map_err(Error::Invalid))
}

fn recording(recordings: &mut BTreeMap<u32, Recording>, file: u32, bytes: f64) -> Result<&Recording, String> {
    let opener = move || Ok(Box::new(PageFile::new(file, bytes as u64)) as _);
    Ok(match recordings.entry(file) {
        Entry::Occupied(open) => open.into_mut(),
        Entry::Vacant(room) => room.insert(Recording::open(Arc::new(opener))?),
    })
}

/// Takes a name for the cue. Replies with its parcel, with the seconds of its length and of its loop's
/// ends, and then with the name and the time of each marker.
#[unsafe(no_mangle)]
extern "C" fn open_file(file: u32, bytes: f64) -> i32 {
    call(|open, exchange| {
        let info = recording(&mut open.recordings, file, bytes)?.info();
        let mut parcel = Parcel::default();
        parcel.push(Piece::Recording { file, info: info.clone() }, &exchange.bytes());
        exchange.reply_bytes(parcel.into_bytes());
        let repeated = info.loop_frames.clone().unwrap_or_default();
        exchange.reply_numbers(&[info.frames, repeated.start, repeated.end].map(|frame| info.seconds(frame)));
        for marker in &info.markers {
            exchange.reply(&marker.name);
            exchange.reply_numbers(&[info.seconds(marker.frame)]);
        }
        Ok(())
    })
}

/// Replies with the left and the right of these frames.
#[unsafe(no_mangle)]
extern "C" fn read_page(file: u32, bytes: f64, stream: u32, start: f64, end: f64) -> i32 {
    call(|open, exchange| {
        let decoder = match open.streams.entry(stream) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(room) => room.insert(recording(&mut open.recordings, file, bytes)?.decoder()?),
        };
        for side in decoder.read(start as u64..end as u64)?.unwrap_or_default() {
            exchange.reply_bytes(bytemuck::cast_slice(&side).to_vec());
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn close_stream(stream: u32) -> i32 {
    OPEN.with_borrow_mut(|open| open.streams.remove(&stream));
    0
}

#[unsafe(no_mangle)]
extern "C" fn close_file(file: u32) -> i32 {
    OPEN.with_borrow_mut(|open| open.recordings.remove(&file));
    0
}

/// Takes a file's bytes. Replies with the [`ClipShape`] of its clip, and then with each part of that.
#[unsafe(no_mangle)]
extern "C" fn decode_clip() -> i32 {
    call(|_, exchange| {
        let clip = Bank::embedded("", [("clip", exchange.bytes())]).read_clip("clip", MAX_MEMORY_BYTES)?;
        exchange.reply_bytes(crate::piece::to_bytes(&ClipShape::of(&clip)));
        for part in clip.parts() {
            exchange.reply_bytes(bytemuck::cast_slice(part).to_vec());
        }
        Ok(())
    })
}

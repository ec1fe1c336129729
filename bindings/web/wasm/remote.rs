//! Recordings whose pages come from the decoder, which is on another thread.
//!
//! A play asks for one page at a time. The worklet collects the requests with [`feed`], passes them to
//! `src/decoder.ts`, and brings each answer to [`take_page`].

use std::cell::RefCell;
use std::ops::Range;

use patchcue::{Decode, Error, Recording, RecordingInfo, Sides};

use crate::exchange::{exchange, floats};
use crate::host::call;

/// A request is five numbers: one of these, a file, a stream, and the ends of a range of frames.
#[derive(Clone, Copy)]
enum Request {
    ReadPage,
    CloseStream,
    CloseFile,
}

type Answer = Result<Sides, String>;

#[derive(Default)]
struct Mail {
    requests: Vec<f64>,
    /// Each open stream, and the answer that it has yet to collect.
    streams: Vec<(u32, Option<Answer>)>,
    streams_opened: u32,
}

thread_local! {
    static MAIL: RefCell<Mail> = RefCell::default();
}

impl Mail {
    fn ask(&mut self, request: Request, file: u32, stream: u32, frames: Range<u64>) {
        let kind = f64::from(request as u8);
        self.requests.extend_from_slice(&[
            kind,
            file.into(),
            stream.into(),
            frames.start as f64,
            frames.end as f64,
        ]);
    }

    fn answer_for(&mut self, stream: u32) -> Option<&mut Option<Answer>> {
        self.streams.iter_mut().find(|(open, _)| *open == stream).map(|(_, answer)| answer)
    }
}

/// The recording in the decoder's file of this number, which stays open for as long as anything can play it.
pub fn recording(file: u32, info: RecordingInfo) -> Result<Recording, Error> {
    let file = RemoteFile(file);
    Recording::new(info, move || Ok(Box::new(file.open()))).map_err(Error::Invalid)
}

struct RemoteFile(u32);

impl RemoteFile {
    fn open(&self) -> RemoteStream {
        MAIL.with_borrow_mut(|mail| {
            mail.streams_opened = mail.streams_opened.wrapping_add(1);
            mail.streams.push((mail.streams_opened, None));
            RemoteStream { file: self.0, stream: mail.streams_opened, asked: None }
        })
    }
}

impl Drop for RemoteFile {
    fn drop(&mut self) {
        MAIL.with_borrow_mut(|mail| mail.ask(Request::CloseFile, self.0, 0, 0..0));
    }
}

struct RemoteStream {
    file: u32,
    stream: u32,
    /// The frames that are on their way.
    asked: Option<Range<u64>>,
}

impl Decode for RemoteStream {
    fn read(&mut self, frames: Range<u64>) -> Result<Option<Sides>, String> {
        MAIL.with_borrow_mut(|mail| {
            if self.asked.is_some() {
                let Some(answer) = mail.answer_for(self.stream).and_then(Option::take) else {
                    return Ok(None);
                };
                // After a seek, it may be of no more use.
                if self.asked.take().as_ref() == Some(&frames) {
                    return answer.map(Some);
                }
            }
            self.asked = Some(frames.clone());
            mail.ask(Request::ReadPage, self.file, self.stream, frames);
            Ok(None)
        })
    }
}

impl Drop for RemoteStream {
    fn drop(&mut self) {
        MAIL.with_borrow_mut(|mail| {
            mail.streams.retain(|(open, _)| *open != self.stream);
            mail.ask(Request::CloseStream, self.file, self.stream, 0..0);
        });
    }
}

/// Takes all that the decoder has yet to be asked.
pub fn take_requests() -> Vec<f64> {
    MAIL.with_borrow_mut(|mail| std::mem::take(&mut mail.requests))
}

/// Gives each play the page that has come for it. Replies with the requests, if there are any.
#[unsafe(no_mangle)]
extern "C" fn feed() -> i32 {
    call(|host, exchange| {
        host.audio().tidy();
        let requests = take_requests();
        if !requests.is_empty() {
            exchange.reply_numbers(&requests);
        }
        Ok(())
    })
}

/// Takes the decoder's replies: left and right, or the kind and the message of an error.
#[unsafe(no_mangle)]
extern "C" fn take_page(stream: u32, is_read: bool) -> i32 {
    exchange(|exchange| {
        let first = exchange.bytes();
        let answer =
            if is_read { Ok([floats(&first), floats(&exchange.bytes())]) } else { Err(exchange.text()) };
        MAIL.with_borrow_mut(|mail| mail.answer_for(stream).map(|room| *room = Some(answer)));
        Ok(())
    })
}

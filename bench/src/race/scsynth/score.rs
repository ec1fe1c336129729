//! A file of timed OSC commands.

use crate::offline::RATE;

#[derive(Default)]
pub struct Score(Vec<u8>);

pub enum Argument<'a> {
    Int(i32),
    Float(f32),
    Text(&'a str),
    Blob(&'a [u8]),
}

impl Score {
    pub fn add(&mut self, frame: usize, command: &str, arguments: &[Argument]) {
        let (mut tags, mut values) = (String::from(","), Vec::new());
        for argument in arguments {
            let (tag, bytes) = match argument {
                Argument::Int(int) => ('i', int.to_be_bytes().to_vec()),
                Argument::Float(float) => ('f', float.to_be_bytes().to_vec()),
                Argument::Text(value) => ('s', text(value)),
                Argument::Blob(bytes) => ('b', padded(sized(bytes))),
            };
            tags.push(tag);
            values.extend(bytes);
        }
        let time = ((frame as u64) << 32) / u64::from(RATE);
        let message = sized(&[text(command), text(&tags), values].concat());
        self.0.extend(sized(&[text("#bundle"), time.to_be_bytes().to_vec(), message].concat()));
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

fn text(text: &str) -> Vec<u8> {
    padded([text.as_bytes(), &[0]].concat())
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

fn padded(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

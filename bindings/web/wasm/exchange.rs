//! How text and bytes cross. Numbers are a call's own arguments. Anything else is written to
//! [`argument`]s before the call, and read from the replies after it.

use std::cell::RefCell;
use std::collections::VecDeque;

use patchcue::Error;

#[derive(Default)]
pub struct Exchange {
    arguments: VecDeque<Vec<u8>>,
    replies: Vec<Vec<u8>>,
}

thread_local! {
    static EXCHANGE: RefCell<Exchange> = RefCell::default();
}

impl Exchange {
    /// The next argument, or no bytes if there is none.
    pub fn bytes(&mut self) -> Vec<u8> {
        self.arguments.pop_front().unwrap_or_default()
    }

    pub fn text(&mut self) -> String {
        String::from_utf8(self.bytes()).unwrap_or_default()
    }

    pub fn reply(&mut self, text: impl ToString) {
        self.reply_bytes(text.to_string().into_bytes());
    }

    pub fn reply_numbers(&mut self, numbers: &[f64]) {
        self.reply_bytes(bytemuck::cast_slice(numbers).to_vec());
    }

    pub fn reply_bytes(&mut self, bytes: Vec<u8>) {
        self.replies.push(bytes);
    }
}

/// The samples that `bytes` hold.
pub fn floats(bytes: &[u8]) -> Vec<f32> {
    let mut floats = vec![0.0; bytes.len() / size_of::<f32>()];
    let room: &mut [u8] = bytemuck::cast_slice_mut(&mut floats);
    room.copy_from_slice(&bytes[..room.len()]);
    floats
}

/// Runs the body of an exported function. Gives the number of replies, or -1 after an error, whose
/// kind and message are then the replies.
pub fn exchange(body: impl FnOnce(&mut Exchange) -> Result<(), Error>) -> i32 {
    EXCHANGE.with_borrow_mut(|exchange| {
        exchange.replies.clear();
        let result = body(exchange);
        exchange.arguments.clear();
        let Err(error) = result else { return exchange.replies.len() as i32 };
        exchange.replies.clear();
        exchange.reply(match error {
            Error::Files(_) => "files",
            Error::Unknown { .. } => "unknown",
            Error::Refused(_) => "refused",
            _ => "invalid",
        });
        exchange.reply(error);
        -1
    })
}

/// Makes room for the next argument.
#[unsafe(no_mangle)]
extern "C" fn argument(length: usize) -> *mut u8 {
    let mut bytes = vec![0; length];
    let start = bytes.as_mut_ptr();
    EXCHANGE.with_borrow_mut(|exchange| exchange.arguments.push_back(bytes));
    start
}

#[unsafe(no_mangle)]
extern "C" fn reply_start(index: usize) -> *const u8 {
    EXCHANGE.with_borrow(|exchange| exchange.replies[index].as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn reply_length(index: usize) -> usize {
    EXCHANGE.with_borrow(|exchange| exchange.replies[index].len())
}

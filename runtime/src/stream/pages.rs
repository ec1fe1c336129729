//! Decoded audio on its way to the audio thread, and back to be freed.

use std::sync::Arc;

use rtrb::{Consumer, Producer, RingBuffer};

use super::Sides;

pub struct Page {
    /// Its number in the recording.
    pub index: u64,
    pub sides: Sides,
}

impl Page {
    pub fn bytes(&self) -> usize {
        self.sides.iter().map(|side| side.capacity() * size_of::<f32>()).sum()
    }
}

/// The pages that the audio thread has for one play. The sender chooses the slot of each.
pub struct PageTable {
    slots: Box<[Option<Arc<Page>>]>,
    arrivals: Consumer<(usize, Arc<Page>)>,
    replaced: Producer<Arc<Page>>,
}

/// The other end of a [`PageTable`].
pub struct PageSender {
    /// The number of the page that each slot has, or is about to.
    slots: Box<[Option<u64>]>,
    arrivals: Producer<(usize, Arc<Page>)>,
    replaced: Consumer<Arc<Page>>,
}

impl PageTable {
    pub fn new(slots: usize) -> (Self, PageSender) {
        let (to_table, arrivals) = RingBuffer::new(slots);
        let (replaced, from_table) = RingBuffer::new(2 * slots);
        let sender = PageSender { slots: vec![None; slots].into(), arrivals: to_table, replaced: from_table };
        (Self { slots: vec![None; slots].into(), arrivals, replaced }, sender)
    }

    pub fn take_arrivals(&mut self) {
        while !self.replaced.is_full()
            && let Ok((slot, page)) = self.arrivals.pop()
        {
            if let Some(old) = self.slots[slot].replace(page) {
                _ = self.replaced.push(old);
            }
        }
    }

    pub fn get(&self, index: u64) -> Option<&Page> {
        self.slots.iter().flatten().find(|page| page.index == index).map(|page| &**page)
    }
}

impl PageSender {
    pub fn has_sent(&self, index: u64) -> bool {
        self.slots.contains(&Some(index))
    }

    pub fn has_room(&self) -> bool {
        !self.arrivals.is_full()
    }

    /// Sends a page, in place of one that is not `wanted`.
    pub fn send(&mut self, page: Arc<Page>, wanted: &[u64]) -> bool {
        while self.replaced.pop().is_ok() {}
        // A slot that is in use goes first, so that a long play holds no more than it wants.
        let spent = self.slots.iter().position(|slot| slot.is_some_and(|index| !wanted.contains(&index)));
        let Some(slot) = spent.or_else(|| self.slots.iter().position(Option::is_none)) else { return false };
        let index = page.index;
        let is_sent = self.arrivals.push((slot, page)).is_ok();
        if is_sent {
            self.slots[slot] = Some(index);
        }
        is_sent
    }
}

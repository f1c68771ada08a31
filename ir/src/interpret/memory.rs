//! Memory that knows its allocations, and which of its bytes have been written.
//!
//! An address is a generation (7 bits), a slot (24 bits) and an offset (32 bits). So each access finds
//! its allocation at once, and one that strays past the end does not land in a neighbour.

use std::collections::VecDeque;
use std::ops::Range;

use num_bigint::{BigInt, Sign};

use super::{Datum, Encoding, Fault, Int, Poison, Run};
use crate::{Loc, zero_extend};

const MAX_SIZE: u64 = (1 << 31) - 1;
const MAX_TOTAL: u64 = 1 << 32;
const SLOTS: usize = 1 << 24;
/// How many freed slots wait before one is used again.
const QUARANTINE: usize = 1 << 16;

// The state of a byte. Zero is the fresh one, so untouched pages of a large allocation cost nothing.
const UNWRITTEN: u8 = 0;
const WRITTEN: u8 = 1;
const POISON: u8 = 2;
/// Part of the position, in `Memory::objects`, of a value that has no bytes.
const OBJECT: u8 = 3;

/// How long an allocation lives, and what may be done to it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Storage {
    /// Until it is freed.
    Heap,
    /// Until its function returns, or the stack is restored.
    Stack,
    /// For ever.
    Global,
    /// For ever, and it cannot be written.
    Constant,
    /// It stands for the function of this number, and has no bytes.
    Function(u32),
    /// It is gone.
    Freed,
}

struct Allocation {
    storage: Storage,
    /// The high half of its addresses.
    tag: u32,
    bytes: Vec<u8>,
    states: Vec<u8>,
}

/// All memory of a program. Every access is checked.
#[derive(Default)]
pub struct Memory {
    allocations: Vec<Allocation>,
    free_slots: VecDeque<usize>,
    stack: Vec<u64>,
    objects: Vec<Datum>,
    total: u64,
    /// A lower limit than the usual one on all allocations together, in bytes.
    pub(crate) limit: Option<u64>,
}

/// The slot that an address is nearest to. Slot 0 would hold the null pointer, so they count from 1.
#[inline]
fn split(address: u64) -> (usize, u32, i64) {
    let tag = (address.wrapping_add(1 << 31) >> 32) as u32;
    ((tag as usize % SLOTS).wrapping_sub(1), tag, i64::from(address as i32))
}

impl Memory {
    /// The address of `size` new bytes, none of them written. It has every alignment.
    pub fn allocate(&mut self, storage: Storage, size: u64) -> Run<u64> {
        let refusal =
            || Fault::unsupported(format!("needs {size} bytes, which is past the limit on memory"));
        let most = self.limit.unwrap_or(MAX_TOTAL);
        if size > MAX_SIZE || self.total + size > most || self.allocations.len() + 1 == SLOTS {
            return Err(refusal());
        }
        let zeros = || bytemuck::try_zeroed_vec(size as usize).map_err(|()| refusal());
        let (bytes, states) = (zeros()?, zeros()?);
        self.total += size;
        let mut new = Allocation { storage, tag: self.allocations.len() as u32 + 1, bytes, states };
        let address = if self.free_slots.len() > QUARANTINE
            && let Some(slot) = self.free_slots.pop_front()
        {
            new.tag = (self.allocations[slot].tag + SLOTS as u32) % (1 << 31);
            self.allocations[slot] = new;
            u64::from(self.allocations[slot].tag) << 32
        } else {
            self.allocations.push(new);
            (self.allocations.len() as u64) << 32
        };
        if storage == Storage::Stack {
            self.stack.push(address);
        }
        Ok(address)
    }

    /// Forbids writes to a global, once it has its contents.
    pub fn make_constant(&mut self, address: u64) {
        self.allocations[split(address).0].storage = Storage::Constant;
    }

    /// The kind of allocation that starts at an address.
    pub fn storage(&self, address: u64) -> Option<Storage> {
        let (slot, tag, offset) = split(address);
        let allocation = self.allocations.get(slot).filter(|_| offset == 0)?;
        Some(if allocation.tag == tag { allocation.storage } else { Storage::Freed })
    }

    /// The size of the allocation that starts at an address.
    pub fn size(&self, address: u64) -> Run<usize> {
        Ok(self.allocations[self.locate(address, 0)?.0].bytes.len())
    }

    /// Frees an allocation of the heap.
    pub fn free(&mut self, address: u64) -> Run {
        match self.storage(address) {
            Some(Storage::Heap) => {
                self.release(address);
                Ok(())
            }
            Some(Storage::Freed) => Err(Fault::undefined("frees memory that is already freed")),
            _ => Err(Fault::undefined("frees what is not an allocation of the heap")),
        }
    }

    fn release(&mut self, address: u64) {
        let slot = split(address).0;
        let allocation = &mut self.allocations[slot];
        self.total -= allocation.bytes.len() as u64;
        (allocation.storage, allocation.bytes, allocation.states) =
            (Storage::Freed, Vec::new(), Vec::new());
        self.free_slots.push_back(slot);
    }

    /// How many allocations the stack holds.
    #[inline]
    pub fn stack_height(&self) -> usize {
        self.stack.len()
    }

    /// Frees what was put on the stack since it had that height.
    #[inline]
    pub fn restore_stack(&mut self, height: usize) {
        while self.stack.len() > height
            && let Some(address) = self.stack.pop()
        {
            self.release(address);
        }
    }

    #[inline]
    fn locate(&self, address: u64, size: usize) -> Run<(usize, Range<usize>)> {
        let (slot, tag, offset) = split(address);
        match self.allocations.get(slot) {
            Some(it)
                if it.tag == tag
                    && offset >= 0
                    && (offset as usize).saturating_add(size) <= it.bytes.len() =>
            {
                Ok((slot, offset as usize..offset as usize + size))
            }
            _ => Err(self.bad_access(address, size)),
        }
    }

    #[cold]
    fn bad_access(&self, address: u64, size: usize) -> Fault {
        let (slot, tag, offset) = split(address);
        Fault::undefined(match self.allocations.get(slot) {
            None => format!("uses the address {address:#x}, which is in no allocation"),
            Some(it) if it.tag != tag || it.storage == Storage::Freed => {
                "uses memory that has been freed".into()
            }
            Some(it) => format!(
                "is out of bounds: it touches {size} bytes at offset {offset} of an allocation of {}",
                it.bytes.len()
            ),
        })
    }

    #[inline]
    fn parts(&self, address: u64, size: usize) -> Run<(&[u8], &[u8])> {
        let (slot, range) = self.locate(address, size)?;
        let allocation = &self.allocations[slot];
        Ok((&allocation.bytes[range.clone()], &allocation.states[range]))
    }

    #[inline]
    fn parts_mut(&mut self, address: u64, size: usize) -> Run<(&mut [u8], &mut [u8])> {
        let (slot, range) = self.locate(address, size)?;
        let allocation = &mut self.allocations[slot];
        if allocation.storage == Storage::Constant {
            return Err(Fault::undefined("writes to a constant"));
        }
        Ok((&mut allocation.bytes[range.clone()], &mut allocation.states[range]))
    }

    /// Reads a value. What was never written, or was poison, is poison that comes from `loc`.
    #[inline]
    pub fn load(&self, address: u64, encoding: Encoding, loc: Loc) -> Run<Datum> {
        let (bits, used) = (encoding.lane_bits, encoding.used_bytes());
        let Some((rows, lanes)) = encoding.shape else {
            let (bytes, states) = self.parts(address, used)?;
            return Ok(self.decode(bytes, states, 0, bits, loc));
        };
        let mut values = Vec::with_capacity(rows * lanes);
        for row in 0..rows {
            let (bytes, states) =
                self.parts(address.wrapping_add((row * encoding.row_size) as u64), used)?;
            values.extend((0..lanes).map(|lane| {
                let start = lane * bits as usize;
                let range = start / 8..(start + bits as usize).div_ceil(8);
                self.decode(&bytes[range.clone()], &states[range], start as u32 % 8, bits, loc)
            }));
        }
        Ok(Datum::Lanes(values.into()))
    }

    #[inline]
    fn decode(&self, bytes: &[u8], states: &[u8], shift: u32, width: u32, loc: Loc) -> Datum {
        let word = || bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        if states.iter().any(|&state| state != WRITTEN) {
            return match self.objects.get(word() as usize).filter(|_| states == [OBJECT; 8]) {
                Some(object) => object.clone(),
                None => {
                    Datum::Poison(Poison { loc, is_uninitialized: states.contains(&UNWRITTEN) })
                }
            };
        }
        if bytes.len() <= 8 && width <= 64 {
            return Datum::Bits(zero_extend((word() >> shift) as i64, width));
        }
        Datum::int(Int::from(BigInt::from_bytes_le(Sign::Plus, bytes)) >> shift, width)
    }

    /// Writes a value.
    #[inline]
    pub fn store(&mut self, address: u64, encoding: Encoding, value: &Datum) -> Run {
        let (bits, used) = (encoding.lane_bits, encoding.used_bytes());
        let Some((_, lanes)) = encoding.shape else {
            return self.store_scalar(address, used, value);
        };
        for (row, values) in value.lanes().chunks(lanes).enumerate() {
            let address = address.wrapping_add((row * encoding.row_size) as u64);
            if bits % 8 != 0 {
                self.store_packed(address, used, bits, values)?;
                continue;
            }
            let size = bits as usize / 8;
            for (lane, value) in values.iter().enumerate() {
                self.store_scalar(address.wrapping_add((lane * size) as u64), size, value)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn store_scalar(&mut self, address: u64, size: usize, value: &Datum) -> Run {
        let (word, state) = match value {
            Datum::Bits(bits) => (*bits, WRITTEN),
            Datum::Poison(poison) => (0, if poison.is_uninitialized { UNWRITTEN } else { POISON }),
            Datum::Wide(value) => {
                let mut bytes = value.to_big().to_bytes_le().1;
                bytes.resize(size, 0);
                return self.write(address, &bytes);
            }
            _ => {
                self.objects.push(value.clone());
                (self.objects.len() as u64 - 1, OBJECT)
            }
        };
        let (bytes, states) = self.parts_mut(address, size)?;
        for ((byte, old_state), new) in bytes.iter_mut().zip(states).zip(word.to_le_bytes()) {
            (*byte, *old_state) = (new, state);
        }
        Ok(())
    }

    /// Lanes that share bytes. A poison lane spoils the bytes that it touches.
    fn store_packed(&mut self, address: u64, size: usize, bits: u32, lanes: &[Datum]) -> Run {
        let (bytes, states) = self.parts_mut(address, size)?;
        bytes.fill(0);
        states.fill(WRITTEN);
        for (lane, value) in lanes.iter().enumerate() {
            for bit in 0..bits {
                let at = lane * bits as usize + bit as usize;
                match value.unsigned() {
                    Ok(value) => bytes[at / 8] |= ((value >> bit).low_bits() as u8 & 1) << (at % 8),
                    Err(_) => states[at / 8] = POISON,
                }
            }
        }
        Ok(())
    }

    /// Writes bytes.
    pub fn write(&mut self, address: u64, new: &[u8]) -> Run {
        let (bytes, states) = self.parts_mut(address, new.len())?;
        bytes.copy_from_slice(new);
        states.fill(WRITTEN);
        Ok(())
    }

    /// Sets `size` bytes to one value.
    pub fn fill(&mut self, address: u64, size: usize, byte: u8) -> Run {
        let (bytes, states) = self.parts_mut(address, size)?;
        bytes.fill(byte);
        states.fill(WRITTEN);
        Ok(())
    }

    /// Copies bytes, written or not. The two ranges may overlap.
    pub fn copy(&mut self, to: u64, from: u64, size: usize) -> Run {
        if size == 0 {
            return Ok(());
        }
        let (bytes, states) = self.parts(from, size)?;
        let [bytes, states] = [bytes, states].map(smallvec::SmallVec::<[u8; 16]>::from_slice);
        let target = self.parts_mut(to, size)?;
        target.0.copy_from_slice(&bytes);
        target.1.copy_from_slice(&states);
        Ok(())
    }

    /// The bytes from an address up to the first zero.
    pub fn c_string(&self, address: u64) -> Run<Vec<u8>> {
        let mut text = Vec::new();
        loop {
            match self
                .load(address + text.len() as u64, Encoding::scalar(8), Loc::UNKNOWN)?
                .bits()?
            {
                0 => return Ok(text),
                byte => text.push(byte as u8),
            }
        }
    }
}

//! A buffer that grows by blocks. One that doubles holds three times its size on the way, which for
//! the listings of a large site is a fifth of the build's memory.

use std::io::{self, Write};

const BLOCK_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Blocks(Vec<Vec<u8>>);

impl Blocks {
    pub(super) fn pieces(&self) -> Vec<&[u8]> {
        self.0.iter().map(Vec::as_slice).collect()
    }
}

impl Write for Blocks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.last_mut() {
            Some(block) if block.len() + bytes.len() <= BLOCK_BYTES => block.extend(bytes),
            _ => {
                let mut block = Vec::with_capacity(BLOCK_BYTES);
                block.extend(bytes);
                self.0.push(block);
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! Writes pictures to a GIF, each as its difference from the one before.

use super::canvas::{UNUSED, palette};
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Browsers slow a faster GIF down to ten frames a second.
const MOST_FRAMES_PER_SECOND: u32 = 50;

pub struct Reel {
    encoder: Encoder<BufWriter<File>>,
    width: usize,
    frames_per_second: u32,
    frames: u32,
    shown: Vec<u8>,
}

impl Reel {
    pub fn create(
        path: &Path,
        width: u16,
        height: u16,
        frames_per_second: u32,
    ) -> io::Result<Self> {
        if width == 0 || height == 0 || !(1..=MOST_FRAMES_PER_SECOND).contains(&frames_per_second) {
            let message = format!(
                "a film needs some pixels and 1 to {MOST_FRAMES_PER_SECOND} frames a second, \
                 not {width} by {height} at {frames_per_second}"
            );
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let directory = path.parent().map_or(Ok(()), fs::create_dir_all);
        let file = directory.and_then(|()| File::create(path)).map_err(|error| {
            io::Error::new(error.kind(), format!("{}: {error}", path.display()))
        })?;
        let mut encoder = Encoder::new(BufWriter::new(file), width, height, &palette())
            .map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self {
            encoder,
            width: width.into(),
            frames_per_second,
            frames: 0,
            shown: vec![UNUSED; usize::from(width) * usize::from(height)],
        })
    }

    pub fn add(&mut self, pixels: &[u8]) -> io::Result<()> {
        // Leaving unchanged pixels transparent wins when much stands still. When all moves, the
        // patches that rub out the old picture cost more than they save.
        let bounds = self.changed(pixels);
        let [plain, masked] = [false, true].map(|mask| self.compress(pixels, bounds, mask));
        let mut frame = std::cmp::min_by_key(plain, masked, |frame| frame.buffer.len());

        // Delays are whole hundredths of a second; rounding the running total keeps true time.
        let hundredths = |frames| frames * 100 / self.frames_per_second;
        frame.delay = (hundredths(self.frames + 1) - hundredths(self.frames)) as u16;
        self.frames += 1;
        self.shown.copy_from_slice(pixels);
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(io::Error::other)?.flush()
    }

    /// Left, top, right and bottom, inclusive, of all that differs. One pixel if nothing does.
    fn changed(&self, pixels: &[u8]) -> [usize; 4] {
        (0..pixels.len())
            .filter(|&i| pixels[i] != self.shown[i])
            .map(|i| (i % self.width, i / self.width))
            .map(|(x, y)| [x, y, x, y])
            .reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])
            .unwrap_or_default()
    }

    fn compress(&self, pixels: &[u8], bounds: [usize; 4], mask: bool) -> Frame<'static> {
        let [left, top, right, bottom] = bounds;
        let mut buffer = Vec::new();
        for row in (top..=bottom).map(|y| y * self.width) {
            buffer.extend((row + left..=row + right).map(|i| {
                let hidden = mask && pixels[i] == self.shown[i];
                if hidden { UNUSED } else { pixels[i] }
            }));
        }
        let mut frame = Frame {
            left: left as u16,
            top: top as u16,
            width: (right - left + 1) as u16,
            height: (bottom - top + 1) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNUSED),
            buffer: buffer.into(),
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        frame
    }
}

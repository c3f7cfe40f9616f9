//! A GIF: one palette for the whole run, and in each frame only the pixels that change.

use std::collections::{BTreeMap, HashMap};

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::{Painter, Pixels};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::replay::Moment;

/// A longer run is sped up.
const MOST_FRAMES: f64 = 500.0;
/// The index after the colours: the pixel stays as it was.
const UNCHANGED: u8 = 255;
/// Hundredths of a second that the last frame stays.
const PAUSE: u16 = 100;

pub(crate) fn gif(painter: &Painter<'_>, frames_per_second: u8) -> Result<Vec<u8>> {
    let delay = (100.0 / f64::from(frames_per_second)).round();
    let moments = choose(&painter.replay.timeline.moments(), 0.01 * delay / f64::from(painter.replay.dt));
    let mut progress = Progress::new("drawing", moments.len() as u64);
    let samples = moments.iter().step_by(moments.len() / 5 + 1).chain(moments.last());
    let mut palette = Palette::new(samples.map(|moment| painter.paint(moment)));

    let [width, height] = painter.size;
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette.colors()).map_err(Error::plain)?;
    encoder.set_repeat(Repeat::Infinite).map_err(Error::plain)?;
    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    for (number, moment) in moments.iter().enumerate() {
        let indices = palette.indices(&painter.paint(moment));
        let delay = if number + 1 == moments.len() { PAUSE } else { delay as u16 };
        encoder.write_frame(&Frame { delay, ..difference(&shown, &indices, width.into()) }).map_err(Error::plain)?;
        shown = indices;
        progress.set(number as u64 + 1);
    }
    encoder.into_inner().map_err(Error::plain)
}

/// The moment for each frame, from the first to the last.
fn choose<'m>(moments: &[&'m Moment], steps_per_frame: f64) -> Vec<&'m Moment> {
    let Some(last) = moments.last().map(|moment| moment.step as f64) else { return Vec::new() };
    let gaps = (last / steps_per_frame).round().clamp(last.min(1.0), MOST_FRAMES - 1.0);
    let steps = (0..=gaps as u32).map(|frame| (last * f64::from(frame) / gaps.max(1.0)).round() as u64);
    steps.map(|step| moments[moments.partition_point(|moment| moment.step <= step) - 1]).collect()
}

/// The least rectangle that turns one picture into the next.
fn difference(before: &[u8], after: &[u8], width: usize) -> Frame<'static> {
    let changes = (0..after.len()).filter(|&index| before[index] != after[index]);
    let rectangles = changes.map(|index| [index % width, index / width, index % width, index / width]);
    let [left, top, right, bottom] =
        rectangles.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]]).unwrap_or_default();
    let within = (top..=bottom).flat_map(|y| y * width + left..=y * width + right);
    let buffer: Vec<_> =
        within.map(|index| if before[index] == after[index] { UNCHANGED } else { after[index] }).collect();
    Frame {
        left: left as u16,
        top: top as u16,
        width: (right + 1 - left) as u16,
        height: (bottom + 1 - top) as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        buffer: buffer.into(),
        ..Frame::default()
    }
}

struct Palette {
    network: NeuQuant,
    known: HashMap<[u8; 3], u8>,
}

impl Palette {
    fn new(pictures: impl Iterator<Item = Pixels>) -> Self {
        let mut counts = BTreeMap::new();
        for picture in pictures {
            picture.chunk_by(|a, b| a == b).for_each(|run| *counts.entry(run[0]).or_insert(0) += run.len());
        }
        // By the root of its count, so that the background does not crowd out a small body's colour.
        let weighted = counts.into_iter().flat_map(|([r, g, b], count)| vec![[r, g, b, 255]; count.isqrt()]);
        let colors: Vec<_> = weighted.collect();
        let training = colors.repeat(1 + 100_000 / colors.len().max(1));
        Self { network: NeuQuant::new(1, UNCHANGED.into(), training.as_flattened()), known: HashMap::new() }
    }

    fn colors(&self) -> Vec<u8> {
        [self.network.color_map_rgb(), vec![0; 3]].concat()
    }

    fn indices(&mut self, picture: &Pixels) -> Vec<u8> {
        let mut indices = Vec::with_capacity(picture.len());
        for run in picture.chunk_by(|a, b| a == b) {
            let [r, g, b] = run[0];
            let index = *self.known.entry(run[0]).or_insert_with(|| self.network.index_of(&[r, g, b, 255]) as u8);
            indices.resize(indices.len() + run.len(), index);
        }
        indices
    }
}

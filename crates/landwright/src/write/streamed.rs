//! Writes a build of many blocks in flat memory.
//!
//! The first pass stores each block in the outputs' sheets and records it in the journal. The
//! second writes what depends on all of them: the heads of the GeoTIFFs, and the pictures.

use super::blocks::at_once;
use super::journal::{
    Journal, {self},
};
use super::progress::Progress;
use super::samples::{field_count, palette, sample};
use super::sheet::{BlockFile, Receipt};
use super::{Build, Named, Outcome, files_of, is_measured, legends};
use crate::write::samples::Summary;
use blake3::{Hash, Hasher};
use landwright_core::{Rect, Result};
use landwright_formats::{Cell, stream_png_colour, stream_png_indexed};
use landwright_values::{Described, Format, Storage};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::io;

/// The progress that a sample counts for when it is made, against 1 when it goes into a picture.
const SAMPLE_WORK: u64 = 8;

/// By the index of their outputs.
type Sheets<'a> = BTreeMap<usize, BlockFile<'a>>;

impl Build<'_> {
    /// `recipe` is the recipe as built, with the name of any inexact device.
    pub(super) fn streamed(&self, blocks: &[Rect], recipe: &str) -> Result<Outcome> {
        let key = journal::key(recipe, blocks);
        let (files, samples) = (files_of(self.outputs), area(&self.view.grid.rect));
        let pictures = files
            .iter()
            .filter(|&&(index, _, format)| {
                field_count(self.outputs[index].kind) > 0 && format != Format::Tif
            })
            .count() as u64;
        let progress = Progress::new(&self.world.engine, samples * (SAMPLE_WORK + pictures));
        // Even with no block left to make, the nodes run: they give the notes and the paths.
        let values = self.values(&progress.engine)?;

        let sampled = self.outputs.iter().enumerate().filter(|(_, o)| field_count(o.kind) > 0);
        let mut sheets: Sheets = sampled
            .map(|(index, output)| Ok((index, BlockFile::new(self, output)?)))
            .collect::<Result<_>>()?;
        let names: Vec<&str> = sheets.values().map(|sheet| sheet.name.as_str()).collect();
        let journal = Journal::open(self.folder, key, blocks.len(), &names)?;
        sheets.values().try_for_each(BlockFile::reserve)?;
        let missing = recover(blocks, &journal, &mut sheets, &progress)?;
        self.make(&missing, &values, &journal, &mut sheets, &progress)?;

        let write = |(index, name, format): (usize, String, Format)| {
            let (about, named) = (values[index].0.kind.about(), &values[index]);
            let Some(sheet) = sheets.get(&index) else {
                return self.write_file((&name, format), named, (&[], None));
            };
            let (encoder, Summary { range, has_gaps }) = (self.encoder(), sheet.summary);
            if format == Format::Tif {
                return sheet.finish();
            }
            self.folder.write(&name, |out| match (about.storage(), about.legend(&named.1)) {
                (Storage::Numbers, _) => encoder.rows(out, format, range, rows(sheet, &progress)),
                (_, Some(legend)) => stream_png_indexed(
                    out,
                    encoder.size(),
                    (&palette(&legend), has_gaps),
                    rows(sheet, &progress),
                ),
                (_, None) => {
                    stream_png_colour(out, encoder.size(), has_gaps, rows(sheet, &progress))
                }
            })
        };
        self.side_by_side(files).try_for_each(write)?;
        let range =
            |(index, output)| sheets.get(&index).filter(|_| is_measured(output))?.summary.range;
        let made: u64 = missing.iter().map(|(_, block)| area(block)).sum();
        Ok(Outcome {
            ranges: self.outputs.iter().copied().enumerate().map(range).collect(),
            legends: legends(&values),
            resumed: (samples - made) as f64 / samples as f64,
        })
    }

    /// Stores each wave of blocks while the next is sampled, so that the disk holds up few threads.
    fn make(
        &self,
        blocks: &[(usize, Rect)],
        values: &[Named],
        journal: &Journal,
        sheets: &mut Sheets,
        progress: &Progress,
    ) -> Result<()> {
        let engine = &progress.engine;
        let fields = self.outputs.iter().map(|output| field_count(output.kind)).sum();
        let at_once = blocks.first().map_or(1, |&(_, block)| at_once(engine, block, fields));
        let waves = Vec::from_iter(blocks.chunks(at_once));
        let sample_at = |position: usize| -> Result<Vec<_>> {
            engine.forget_windows();
            let wave = waves.get(position).copied().unwrap_or_default().par_iter().with_max_len(1);
            wave.map(|&(_, block)| sample(values, &self.view.grid.with_rect(block), engine))
                .collect()
        };
        let mut next = sample_at(0);
        for (position, wave) in waves.iter().enumerate() {
            let (samples, open) = (next?, &*sheets);
            let store = |(&(number, block), samples): (_, Vec<Vec<_>>)| {
                let receipts = each(open, |index, sheet| sheet.store(block, &samples[index]))?;
                journal.record(number, hash(&receipts))?;
                progress.advance("writing", SAMPLE_WORK * area(&block)).map(|()| receipts)
            };
            let stored: Result<Vec<_>>;
            // Sampling stays on this thread, so that each block finds the memory that the last freed.
            (next, stored) = rayon::join(
                || sample_at(position + 1),
                || wave.par_iter().zip(samples).map(store).collect(),
            );
            stored?.into_iter().for_each(|receipts| accept(sheets, receipts));
        }
        Ok(())
    }
}

/// Accepts the blocks that an earlier build left intact. Returns the others, with their numbers.
fn recover(
    blocks: &[Rect],
    journal: &Journal,
    sheets: &mut Sheets,
    progress: &Progress,
) -> Result<Vec<(usize, Rect)>> {
    let mut missing = Vec::new();
    for (number, &block) in blocks.iter().enumerate() {
        if let Some(recorded) = journal.earlier(number)
            && let Ok(receipts) = each(sheets, |_, sheet| sheet.inspect(block))
            && hash(&receipts) == recorded
        {
            accept(sheets, receipts);
            progress.advance("resuming", SAMPLE_WORK * area(&block))?;
        } else {
            missing.push((number, block));
        }
    }
    Ok(missing)
}

fn each(
    sheets: &Sheets,
    work: impl Fn(usize, &BlockFile) -> Result<Receipt> + Sync,
) -> Result<Vec<Receipt>> {
    sheets.par_iter().map(|(&index, sheet)| work(index, sheet)).collect()
}

fn accept(sheets: &mut Sheets, receipts: Vec<Receipt>) {
    sheets.values_mut().zip(receipts).for_each(|(sheet, (_, summary))| sheet.summary.add(summary));
}

fn hash(receipts: &[Receipt]) -> Hash {
    let mut hasher = Hasher::new();
    for (hash, _) in receipts {
        hasher.update(hash.as_bytes());
    }
    hasher.finalize()
}

/// A sheet's rows, as a picture's writer asks for them.
fn rows<T: Cell>(
    sheet: &BlockFile,
    progress: &Progress,
) -> impl Fn(usize, &mut [T]) -> io::Result<()> {
    |y, band| {
        let read = sheet.read_rows(y, band);
        read.and_then(|()| progress.advance("writing", band.len() as u64)).map_err(io::Error::other)
    }
}

/// In 64 bits, since a file can hold more samples than a small machine can count.
fn area(rect: &Rect) -> u64 {
    rect.width as u64 * rect.height as u64
}
